"""The Python package, as the build leaves it: its answers, and its manners."""

import doctest
import io
import json
import math
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import traceback
from collections import Counter
from fractions import Fraction
from itertools import combinations, count, islice, permutations

import pytest
from make_cover import dominoes
from support import BUILD, EXAMPLES, HOSTILE, PATIENCE, ROOT, SANITIZED, answer, svg_text, tool

if SANITIZED:
    pytest.skip("needs a build without sanitizers", allow_module_level=True)
sys.path.insert(0, str(BUILD / "python"))
backtrack = pytest.importorskip("backtrack._engine") and sys.modules["backtrack"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(BUILD / "python")}


class Sums(backtrack.Problem):
    def __init__(self, total=10, **changes):
        self.total = total
        vars(self).update(changes)

    def start(self):
        return self.total

    def choices(self, left):
        return [1, 2]

    def apply(self, left, term):
        return left - term if term <= left else None

    def solved(self, left):
        return left == 0


class Heap(backtrack.Game):
    def __init__(self, **changes):
        vars(self).update(changes)

    def start(self):
        return 9

    def moves(self, heap):
        return [take for take in (1, 2) if take <= heap]

    def apply(self, heap, take):
        return heap - take


def test_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert (failed, tried > 25) == (0, True)
    assert f"backtrack {backtrack.__version__}\n" == answer("--version")


# --- Covers ---


@pytest.mark.parametrize("seed", range(20))
def test_a_cover_against_a_brute_force(seed):
    chance = random.Random(seed)
    ranges = {"a": (1, 1), (1, 2): (0, 2), None: (1, None), 1.5: (2, 3)}
    options = [
        dict.fromkeys(chance.sample(list(ranges), chance.randint(1, 2)))
        | ({frozenset(): chance.choice([None, 0, "0", (0,)])} if chance.random() < 0.5 else {})
        for _ in range(10)
    ]
    costs = [chance.randint(-2, 5) for _ in options]

    def fits(chosen):
        uses = Counter(item for i in chosen for item in options[i])
        colours = [options[i][frozenset()] for i in chosen if frozenset() in options[i]]
        agree = len(colours) < 2 or (len(set(colours)) == 1 and colours[0] is not None)
        return agree and all(a <= uses[item] <= (b or 99) for item, (a, b) in ranges.items())

    every = [c for size in range(11) for c in combinations(range(10), size) if fits(c)]
    paid = {chosen: sum(costs[i] for i in chosen) for chosen in every}
    made = backtrack.Cover(options, secondary=[frozenset()], ranges=ranges, costs=costs)
    cover = pickle.loads(pickle.dumps(made))
    assert cover.count() == len(every) and cover.count(limit=2) == min(len(every), 2)
    assert {found: found.cost for found in cover.solutions(threads=2)} == paid
    assert cover.count(include=[1], exclude=[0]) == sum(1 in c and 0 not in c for c in every)
    assert cover.count_each_option() == [sum(i in c for c in every) for i in range(10)]
    assert cover.count_by_cost() == Counter(paid.values())
    assert cover.count(max_cost=4) == sum(cost <= 4 for cost in paid.values())
    assert getattr(cover.solve(), "cost", None) == min(paid.values(), default=None)
    drawn = cover.sample(9, seed=seed)
    assert set(drawn) <= set(every) and len(drawn) == 9 * bool(every)
    assert drawn == cover.sample(9, seed=seed, threads=3)


def test_counts_of_any_size():
    assert backtrack.Cover(dominoes(14, 14).options).count() == 112202208776036178000000
    assert backtrack.Cover([[i // 3] for i in range(30000)]).count() == 3**10000


def test_files_and_matrices(tmp_path):
    listed = answer("list", "cover", EXAMPLES / "rota.dlx", "--threads", 1).splitlines()
    expected = [tuple(int(number) - 1 for number in line.split()) for line in listed]
    text = (EXAMPLES / "rota.dlx").read_text()
    (tmp_path / "wide").write_text(text, encoding="utf-16")
    for file in EXAMPLES / "rota.dlx", str(tmp_path / "wide"), io.StringIO(text):
        assert list(backtrack.Cover.from_dlx(file).solutions()) == expected
    costed = backtrack.Cover.from_dlx(io.BytesIO(b"1:|a \xe9\na |2\n\xe9 |-1\n"))
    assert costed.solve().cost == 1
    assert backtrack.Cover.from_matrix([[1, 0], [0, 0], [True, 0.0]]).count() == 0
    assert list(backtrack.Cover.from_matrix([[1, 0], [0, 0]], secondary=[1]).solutions()) == [(0,)]


@pytest.mark.parametrize(
    ("line", "kind", "message"),
    [
        ("Cover([['a', 'a']])", ValueError, "'a' twice"),
        ("Cover([[['a']]])", TypeError, "unhashable"),
        ("Cover([3])", TypeError, "an option must be"),
        ("Cover(['a b'])", ValueError, "split"),
        ("Cover([['a', 'b']], primary='a')", ValueError, "'b' is neither"),
        ("Cover([{'a': 'red'}])", ValueError, "'a' is primary"),
        ("Cover([['a']], primary='a', secondary='a')", ValueError, "both"),
        ("Cover([['a']], ranges={'a': (2, 1)})", ValueError, "at least 2"),
        ("Cover([['a']], costs=[1, 2])", ValueError, "1 options but 2 costs"),
        ("Cover([['a']], costs=[2**60 + 1])", ValueError, "within 2"),
        ("Cover([['a']], costs=['1'])", TypeError, "a number"),
        ("Cover([['a']]).count(include=[1])", ValueError, "from 0 to 0"),
        ("Cover([['a']]).count(optimal=True)", ValueError, "costs"),
        ("Cover([['a']]).solutions(unique=True)", TypeError, "unique"),
        ("Cover([['a']]).count(limit=-1)", ValueError, "limit"),
        ("Cover([['a']]).count(memory='lots')", ValueError, "512M"),
        ("Cover.from_matrix([[1, 2]])", ValueError, "not 0 or 1"),
        ("Cover.from_matrix([[1, 0], [1]])", ValueError, "row 1"),
        ("Cover.from_dlx(io.StringIO('a\\nb'))", ValueError, ":2: there is no item 'b'"),
        ("Cover.from_dlx(io.StringIO(''))", ValueError, "no items"),
        ("Queens(8.0)", TypeError, "integer"),
        ("Queens(8, given=[(0, 8)])", ValueError, "from 0 to 7"),
        ("Queens(33).count()", ValueError, "up to size 32"),
        ("Queens(12).tree()", ValueError, "depth="),
        ("Connect4(40, 40)", ValueError, "128"),
        ("Connect4().solve('9')", ValueError, "column"),
        ("TicTacToe().apply(None, 'z9')", ValueError, "not one of"),
        ("Problem().count()", TypeError, "start"),
    ],
)
def test_bad_input(line, kind, message):
    with pytest.raises(kind, match=message):
        eval(line, {**vars(backtrack), "io": io})


def test_what_would_be_ignored_gets_a_warning():
    with pytest.warns(UserWarning, match="option 1 has no primary"):
        backtrack.Cover([["a"], ["s"]], secondary=["s"])
    with pytest.warns(UserWarning, match="did you mean subproblem"):
        type("Slip", (Sums,), {"sub_problem": lambda self, left: left})


# --- Queens, problems and games ---


def test_queens_against_a_brute_force():
    every = [
        columns
        for columns in permutations(range(7))
        if all(len({c + way * r for r, c in enumerate(columns)}) == 7 for way in (1, -1))
    ]
    assert list(backtrack.Queens(7).solutions()) == every
    board = pickle.loads(pickle.dumps(backtrack.Queens(7, given=[None, 2], blocked=[(0, 0)])))
    wanted = [columns for columns in every if columns[1] == 2 and columns[0]]
    assert (list(board.solutions()), board.count()) == (wanted, len(wanted))
    assert [columns for columns in permutations(range(7)) if board.check(columns)] == wanted
    assert backtrack.Queens(3).solve() is None and backtrack.Queens(3).sample() == []
    assert backtrack.Queens(5000).check(backtrack.Queens(5000).solve(seed=1))
    guess = backtrack.Queens(12).estimate(probes=20000, seed=1)
    assert abs(guess.solutions - 14200) < 5 * guess.solutions_error


def test_any_values_are_choices_keys_and_states():
    values = [1, True, 1.0, None, "1", (1, "x"), frozenset([1])]
    one = Sums(False, choices=lambda s: values * (s is False), apply=lambda s, c: [c], solved=bool)
    assert [(type(c), c) for (c,) in one.solutions()] == [(type(v), v) for v in values]
    assert Sums(100, key=lambda left: (Fraction(left), "k")).count() == 573147844013817084101
    assert Sums(1000, key=lambda left: left).estimate(time_limit=0.3).nodes > 10**150


def test_a_state_that_is_changed_in_place_is_left_as_it_was():
    stack = []
    rules = Sums(
        stack,
        apply=lambda s, term: s.append(term) or s if sum(s) + term <= 10 else None,
        undo=lambda s, term: s.pop(),
        solved=lambda s: sum(s) == 10,
    )
    assert (rules.count(limit=3), stack, rules.count()) == (3, [], 89)
    rules.undo = None
    with pytest.raises(ValueError, match="add a method undo"):
        rules.count()


def test_costs_bounds_and_cycles():
    worth, weights = [6, 5, 8, 9, 6, 7, 3], [2, 3, 6, 7, 5, 9, 4]
    totals = [
        sum(worth[i] for i in chosen)
        for size in range(8)
        for chosen in combinations(range(7), size)
        if sum(weights[i] for i in chosen) <= 15
    ]
    sack = Sums(
        (0, 15, 0),
        choices=lambda s: [1, 0] if s[0] < 7 else [],
        apply=lambda s, k: (
            (s[0] + 1, s[1] - k * weights[s[0]], s[2] + k * worth[s[0]])
            if k * weights[s[0]] <= s[1]
            else None
        ),
        solved=lambda s: s[0] == 7,
        cost=lambda s: s[2],
        bound=lambda s: s[2] + sum(worth[s[0] :]),
        subproblem=lambda s: s[:2],
        goal="max",
    )
    assert sack.solve().cost == max(totals) and sack.count_by_cost() == Counter(totals)
    assert sack.check()
    ring = Sums(3, apply=lambda at, step: (at + step) % 4, subproblem=lambda at: at)
    assert sorted(ring.solutions()) == [(1,), (2, 1, 2)]


def test_check_names_a_fault():
    report = Sums(6, key=lambda left: left > 0).check()
    assert (bool(report), report.fault, len(report.examples)) == (False, "key", 2)
    assert Heap(horizon=lambda heap: heap // 2).check().fault == "horizon"
    assert Heap(format=hex, parse=int).check().fault == "parse"
    assert Heap(format=hex, parse=lambda text: int(text, 16), key=lambda heap: heap).check()


def test_games_agree_with_the_command_and_with_theory():
    for game, subject in [
        (backtrack.Dodgem(3), ("dodgem", 3)),
        (backtrack.Sugar(2), ("sugar", 2)),
        (pickle.loads(pickle.dumps(backtrack.Connect4(4, 3, 3))), ("connect4", "4x3", 3)),
    ]:
        found = game.solve(line=True)
        expected = json.loads(answer("solve", *subject, "--json"))
        assert (found.value, found.plies, len(found.line)) == (
            expected["value"],
            *[expected["plies"]] * 2,
        )
        position = game.start()
        for move in found.line:
            position = game.apply(position, move)
        assert game.moves(position) == []
        listed = {tuple(line.split()[:2]) for line in answer("list", *subject).splitlines()}
        assert {(text, outcome.value) for text, outcome in game.positions()} == listed
    assert {h: o.value for h, o in Heap().positions()} == {
        h: "win" if h % 3 else "loss" for h in range(10)
    }
    assert Heap().count_by_depth(2) == [(1, 1), (2, 2), (4, 3)]
    assert Heap(result=lambda heap: "draw" if heap < 3 else None).solve().value == "draw"


def test_a_game_with_a_score_and_turns():
    """Coins are taken from either end. Whoever takes an even one moves again."""

    def after(position, end):
        row, player, lead = position
        coin, rest = (row[0], row[1:]) if end == "left" else (row[-1], row[:-1])
        return (rest, 3 - player, -lead - coin) if coin % 2 else (rest, player, lead + coin)

    def margin(position):
        children = [after(position, end) for end in ("left", "right")] if position[0] else []
        return max(
            (margin(c) * (1 if c[1] == position[1] else -1) for c in children), default=position[2]
        )

    first = ((3, 8, 1, 5, 2, 9, 7), 1, 0)
    game = Heap(
        moves=lambda p: ["left", "right"],
        apply=after,
        turn=lambda p: p[1],
        score=lambda p: None if p[0] else p[2],
    )
    found = game.solve(first, each_move=True)
    assert found.score == found.moves[found.move].score == margin(first)


# --- Manners ---


def test_an_iterator_is_lazy_and_can_be_dropped():
    asked = []
    endless = Sums(
        1, choices=lambda n: [1], apply=lambda n, _: asked.append(n) or n + 1, solved=bool
    )
    threads = threading.active_count()
    found = endless.solutions()
    assert threading.active_count() == threads and next(found) == () and asked == []
    assert [len(each) for each in islice(found, 3)] == [1, 2, 3] and len(asked) < 20
    del found
    many = backtrack.Queens(20).solutions(threads=3)
    assert len(set(islice(many, 300))) == 300
    many.close()
    assert threading.active_count() == threads


def test_a_solution_comes_though_no_other_follows():
    rules = Sums(
        0,
        choices=lambda n: [1, 2] if n < 2**60 else [],
        apply=lambda n, c: 2 * n + c,
        solved=lambda n: n < 2,
    )
    assert list(islice(rules.solutions(), 2)) == [(), (1,)]


class Mine(Exception):
    pass


def raising(after):
    calls = count()

    def wrap(method):
        def fail_in_time(*arguments):
            if next(calls) >= after:
                raise Mine
            return method(*arguments)

        return fail_in_time

    return wrap


PROBLEM_VERBS = [
    "count()",
    "solve()",
    "sample(2)",
    "solutions()",
    "count_by_cost()",
    "tree()",
    "check()",
    "estimate(probes=9)",
]


@pytest.mark.parametrize("verb", PROBLEM_VERBS)
@pytest.mark.parametrize("method", ["start", "choices", "apply", "solved", "subproblem"])
def test_an_exception_comes_out_as_itself(verb, method):
    rules = Sums(7, cost=lambda left: -left, subproblem=lambda left: left)
    setattr(rules, method, raising(0 if method == "start" else 3)(getattr(rules, method)))
    with pytest.raises(Mine) as caught:
        list(eval(f"rules.{verb}"))
    assert traceback.extract_tb(caught.tb)[-1].name == "fail_in_time"


def test_solutions_before_an_exception_are_not_lost():
    found = []
    with pytest.raises(Mine):
        found.extend(Sums(20, solved=raising(40)(lambda left: True)).solutions())
    assert len(found) == 40


@pytest.mark.parametrize(
    ("rules", "kind", "message"),
    [
        (Sums(None), TypeError, "start"),
        (Sums(choices=lambda left: None), TypeError, r"choices\(\) must return an iterable"),
        (Sums(choices=lambda left: [[1]]), TypeError, "hashable values"),
        (Sums(subproblem=lambda left: [left]), TypeError, "subproblem"),
        (Sums(cost=lambda left: "1"), TypeError, "cost"),
        (Sums(cost=lambda left: math.nan), ValueError, "finite"),
        (Sums(cost=lambda left: 10**400), ValueError, "within"),
        (Sums(cost=len, goal="most"), ValueError, "goal"),
        (Sums(key=3), TypeError, "rename"),
        (Heap(apply=lambda heap, take: None), TypeError, "next position"),
        (Heap(apply=lambda heap, take: [heap]), TypeError, "hashable"),
        (Heap(result=lambda heap: True), ValueError, "'win'"),
        (Heap(score=lambda heap: None), ValueError, "no move"),
        (Heap(turn=lambda heap: 0), ValueError, "turn"),
        (Heap(most_moves=1), ValueError, "most_moves"),
    ],
)
def test_a_wrong_value_names_its_method(rules, kind, message):
    with pytest.raises(kind, match=message):
        rules.solve()


def test_a_budget_that_ends_holds_the_best_so_far():
    hard = Sums(
        (70, 0),
        apply=lambda s, t: (s[0] - t, s[1] + 1) if t <= s[0] else None,
        solved=lambda s: not s[0],
        cost=lambda s: s[1],
    )
    with pytest.raises(TimeoutError) as caught:
        hard.solve(time_limit=0.3)
    best = pickle.loads(pickle.dumps(caught.value)).best
    assert sum(best) == 70 and best.cost == len(best)
    with pytest.raises(backtrack.OutOfTime) as caught:
        backtrack.Connect4().solve(time_limit=0.2, memory="64M")
    assert caught.value.best.move in "1234567" and caught.value.best.value is None
    for call in (
        lambda: backtrack.Queens(20).count(memory=1000),
        lambda: Sums(choices=lambda left: count()).count(memory="4M"),
        lambda: Heap(apply=lambda heap, take: heap + take).count(memory="4M"),
        lambda: Sums(apply=lambda left, term: left + 1).count(memory="4M"),
    ):
        with pytest.raises(backtrack.OutOfMemory) as caught:
            call()
        assert caught.value.best is None


def test_progress_adds_up_and_can_end_a_call():
    reports = []
    assert backtrack.Queens(17).count(threads=1, progress=reports.append) == 95815104
    assert math.isclose(sum(reports), 1) and reports[-1].share == 1
    for endless in backtrack.Queens(27), Sums(90):
        with pytest.raises(Mine):
            endless.count(progress=raising(1)(float))


def test_the_gil_is_released():
    """The count ends only once the main thread has run while it was under way."""
    begun, seen = threading.Event(), threading.Event()

    def report(_):
        begun.set()
        if seen.is_set():
            raise Mine

    worker = threading.Thread(
        target=lambda: pytest.raises(Mine, backtrack.Queens(27).count, progress=report)
    )
    worker.start()
    begun.wait(PATIENCE)
    assert sum(range(10**6)) and worker.is_alive()
    seen.set()
    worker.join()


@pytest.mark.parametrize(
    "line",
    [
        "Queens(27).count()",
        "next(Queens(200).solutions())",
        "Connect4(8, 8).solve(memory='64M')",
        "Cover([[r, -c, r + c + .5, r - c + .25] for r in range(30) for c in range(1, 31)],"
        " secondary=[k / 4 for k in range(-200, 300) if k % 4]).count()",
        "type('P', (Problem,), dict(start=staticmethod(lambda: print() or 99), choices=range,"
        " apply=min, solved=bool))().count()",
    ],
    ids=range(5),
)
def test_ctrl_c(line):
    """A shell starts its background jobs with SIGINT ignored, so the handler is set here."""
    code = (
        "from backtrack import *\nimport signal, threading\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"threading.Timer(0.3, print).start()\n{line}"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", code], env=ENVIRONMENT, **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=PATIENCE)[1].endswith("KeyboardInterrupt\n")
        finally:
            process.kill()


def test_a_process_ends_with_an_iterator_half_read():
    code = "import backtrack; it = backtrack.Queens(14).solutions(threads=2); print(next(it)[0])"
    assert tool(sys.executable, "-c", code, env=ENVIRONMENT) == "0\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method):
    backtrack.Queens(13).count()
    with multiprocessing.get_context(method).Pool(2) as pool:
        boards = [backtrack.Queens(13, given=[column]) for column in range(13)]
        assert sum(pool.map(backtrack.Queens.count, boards)) == 73712
        assert pool.apply(backtrack.Cover([["a"]], costs=[3]).solve).cost == 3


def test_figures_keep_text_as_text():
    name = HOSTILE.replace(" ", "")
    assert f"0: {name}" in svg_text(backtrack.Cover([[name]]).solve()._repr_svg_())
    assert backtrack.Queens(8).solve()._repr_svg_().count('"#queen"') == 8
    assert backtrack.Queens(200).solve()._repr_svg_() is None
    drawn = Sums(2, show=lambda left: [[name, backtrack.Cell(piece="disc", tint=2)], "♛."])
    assert name in svg_text(drawn.solve().picture().svg)
    for subject, summary in (
        (backtrack.Queens(4), "17 nodes"),
        (drawn, "4 nodes"),
        (Heap(), "positions"),
    ):
        assert summary in svg_text(subject.tree()._repr_svg_())[-1]
    assert backtrack.TicTacToe().picture("x../.../.../o").svg.count('"#cross"') == 1


def test_no_reference_leaks():
    """In a process of its own, under Python's debug allocator."""
    done = tool(sys.executable, "-X", "dev", ROOT / "tests/python/leaks.py", env=ENVIRONMENT)
    assert done.startswith("no leak in")


@pytest.mark.parametrize("size", [4, 7, 9])
def test_the_generator_makes_levels_with_one_solution(size):
    rows = tool(
        sys.executable, EXAMPLES / "regions_generator.py", size, "--seed", 1, env=ENVIRONMENT
    )
    assert len(rows.split()) == size
    assert answer("count", EXAMPLES / "regions.lua", *rows.split()) == "1\n"
