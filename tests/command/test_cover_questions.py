"""Exact cover: narrow instances, rotas, costs, and a planner's other questions."""

import csv
import io
import json
import random
from collections import Counter
from itertools import combinations

import pytest
from make_cover import Problem, dominoes, queens, render
from make_narrow import COUNTS, NARROW, rota, shuffled
from support import EXAMPLES, HOSTILE, answer, refusal, run, trace

COSTS = "a b c\na b |7\nc |1\na |2\nb c |3\n"
ROTA = (EXAMPLES / "rota.dlx").read_text()


def cover(verb, instance, *options):
    text = instance if isinstance(instance, str) else render("test", instance)
    return answer(verb, "cover", "-", *options, stdin=text)


def numbers(text):
    return [tuple(map(int, line.split())) for line in text.splitlines()]


def is_solution(problem, chosen):
    """For instances without colours."""
    uses = Counter(word for number in chosen for word in problem.options[number - 1])
    for item in problem.primary:
        bounds, _, name = item.rpartition("|")
        least, colon, most = (bounds or "1").partition(":")
        if not int(least) <= uses[name] <= int(most or (len(chosen) if colon else least)):
            return False
    return all(uses[name] <= 1 for name in problem.secondary)


def cost_of(problem, chosen):
    return sum(int(problem.options[number - 1][-1][1:]) for number in chosen)


# --- Narrow instances ---


@pytest.mark.plain_build
@pytest.mark.parametrize("name", NARROW)
def test_a_narrow_instance_in_any_order(name):
    problem = NARROW[name]()
    assert cover("count", problem, "--threads", 1, "--memory", "1G") == COUNTS[name] + "\n"
    assert cover("count", shuffled(problem, 7), "--threads", 3) == COUNTS[name] + "\n"


def test_independent_parts_multiply():
    board = dominoes(6, 6)  # 6728, by OEIS A004003
    copies = [
        Problem(
            [f"{k}.{item}" for item in board.primary],
            [],
            [[f"{k}.{item}" for item in option] for option in board.options],
        )
        for k in range(30)
    ]
    whole = Problem(*(sum(field, []) for field in zip(*copies)))
    assert int(cover("count", shuffled(whole, 1))) == 6728**30


def test_many_optional_items():
    items = [f"i{i}" for i in range(20000)]
    total = cover("count", Problem([f":1|{item}" for item in items], [], [[i] for i in items]))
    assert total.strip()[-30:] == f"{pow(2, 20000, 10**30):030}" and len(total) == 6022


# --- Rotas ---


@pytest.mark.parametrize("days", [21, 28, 60])
def test_a_rota_in_any_order(days):
    for seed in range(3):
        problem = shuffled(rota(days), seed)
        (chosen,) = numbers(cover("solve", problem, "--threads", 1 + seed))
        assert is_solution(problem, chosen)


@pytest.mark.parametrize(("days", "cost"), [(14, 96), (28, 192)])  # clingo's
def test_the_cheapest_rota(days, cost):
    problem = rota(days, costs=True)
    best = json.loads(cover("solve", problem, "--json"))
    assert (best["cost"], best["proved"]) == (cost, True)
    assert is_solution(problem, best["solution"]) and cost_of(problem, best["solution"]) == cost


def test_a_seed_repeats_a_solution_and_another_differs():
    first, again, other = (
        cover("solve", rota(7), "--seed", seed, "--threads", threads)
        for seed, threads in [(1, 1), (1, 4), (2, 1)]
    )
    assert first == again != other


# --- Every question, against a brute force ---


def random_instance(seed):
    chance = random.Random(seed)
    options = [
        [*chance.sample("abcde", chance.randint(1, 2)), *"s" * (chance.random() < 0.2)]
        + [f"|{chance.randint(-3, 6)}"]
        for _ in range(13)
    ]
    return Problem(["a", "1:|b", "0:2|c", "2:|d", "1:3|e"], ["s"], options)


@pytest.mark.parametrize("seed", range(1, 5))
def test_every_question_against_a_brute_force(seed):
    problem = random_instance(seed)
    subsets = [c for size in range(14) for c in combinations(range(1, 14), size)]
    free = [c for c in subsets if is_solution(problem, c)]
    needed = free[0][0]
    banned = next(n for n in free[-1] if n not in free[0])
    restriction = ("--with", needed, "--without", banned)
    for asked, every in ((), free), (restriction, [c for c in free if needed in c]):
        every = [c for c in every if not asked or banned not in c]
        costs = Counter(cost_of(problem, c) for c in every)
        best, limit = min(costs), sorted(costs.elements())[len(every) // 2]
        within = [c for c in every if cost_of(problem, c) <= limit]

        def ask(verb, *options, asked=asked):
            return numbers(cover(verb, problem, *asked, *options))

        assert ask("count") == [(len(every),)]
        assert sorted(ask("list")) == sorted(every)
        assert ask("count", "--by-cost") == sorted(costs.items())
        assert ask("count", "--optimal") == [(costs[best],)]
        assert cost_of(problem, ask("solve")[0]) == best
        assert cost_of(problem, ask("solve", "--min-cost", limit)[0]) == limit
        assert sorted(ask("list", "--max-cost", limit)) == sorted(within)
        assert ask("count", "--each-option", "--max-cost", limit) == [
            (n, sum(n in c for c in within)) for n in range(1, 14)
        ]
        assert set(ask("sample", "--max-cost", limit, "--limit", 30)) <= set(within)
        shards = [ask("count", "--max-cost", limit, "--shard", f"{k}/3") for k in range(3)]
        assert sum(shard[0][0] for shard in shards) == len(within)


def test_the_views_and_estimates_take_restrictions():
    events = trace("cover", "-", "--with", 1, "--without", 5, stdin=ROTA)
    assert [sorted(map(int, e["choices"])) for e in events if "choices" in e] == [[1, 2, 4, 6]]
    assert json.loads(cover("estimate", ROTA, "--with", 3, "--json"))["solutions"] == 1


def test_a_ledger_belongs_to_its_restrictions_and_limited_costs(tmp_path):
    def count(name, text, *options, status=0):
        ledger = ("--ledger", tmp_path / name)
        return run("count", "cover", "-", *ledger, *options, stdin=text, status=status).stdout

    dearer = COSTS.replace("|3", "|30")
    assert count("plain", COSTS) == count("plain", dearer) == "2\n"
    assert count("limited", COSTS, "--max-cost", 6) == "1\n"
    assert count("plain", COSTS, "--with", 1, status=2) == ""
    assert count("plain", COSTS, "--without", 1, status=2) == ""
    assert count("limited", dearer, "--max-cost", 6, status=2) == ""
    verify = ("verify", "cover", "-", "--ledger", tmp_path / "limited", "--max-cost", 6)
    assert "disagree" not in answer(*verify, stdin=COSTS)


# --- Samples ---


def test_samples_are_uniform_and_repeat():
    board = dominoes(4, 4)
    asked = ("--limit", 3600, "--seed", 5)
    drawn = cover("sample", board, *asked, "--threads", 1)
    seen = Counter(numbers(drawn))
    assert len(seen) == 36 and all(is_solution(board, chosen) for chosen in seen)
    assert 10 < sum((times - 100) ** 2 / 100 for times in seen.values()) < 75
    assert cover("sample", board, *asked, "--threads", 4, "--memory", "4M") == drawn


def test_samples_and_counts_by_option_need_no_enumeration():
    board = dominoes(12, 12)
    drawn = numbers(cover("sample", board, "--limit", 20, "--seed", 1))
    assert len(set(drawn)) == 20 and all(is_solution(board, chosen) for chosen in drawn)
    each = numbers(cover("count", board, "--each-option"))
    assert sum(count for _, count in each) == 72 * 53060477521960000
    assert each[0][1] == 53060477521960000 // 2  # a corner is covered in two ways, symmetrically


def test_a_wide_instance_is_sampled_by_search():
    board = queens(9)
    drawn = numbers(cover("sample", board, "--limit", 50, "--seed", 1))
    assert len(set(drawn)) > 40 and all(is_solution(board, chosen) for chosen in drawn)


# --- Files and output ---


@pytest.mark.parametrize("cost", ["|3", "| 3", "|1 |2", "|+3", "|3.0"])
def test_ways_to_write_a_cost(cost):
    best = json.loads(cover("solve", COSTS.replace("|3", cost), "--json"))
    assert (best["solution"], best["cost"]) == ([3, 4], 5)


def test_decimal_costs_are_for_solve_alone():
    text = COSTS.replace("|3", "|-0.5")
    assert json.loads(cover("solve", text, "--json"))["cost"] == 1.5
    assert "whole" in refusal("count", "cover", "-", "--optimal", stdin=text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--with", 5), "5"),
        (("--without", 0), "0"),
        (("--with", "1,x"), "x"),
        (("--each-option", "--shard", "0/2"), "--each-option"),
        (("--each-option", "--by-cost"), "--each-option"),
        (("--each-option", "--limit", 1), "--each-option"),
    ],
)
def test_a_question_that_makes_no_sense(options, message):
    assert message in refusal("count", "cover", "-", *options, stdin=COSTS)


def test_options_are_spelt_out_as_text():
    name = "=" + HOSTILE.replace(" ", "")
    text = f"{name} b | s\n{name} s:x\nb\n"
    shown = json.loads(cover("list", text, "--show", "--json"))
    assert shown["options"] == [[name, "s:x"], ["b"]]
    rows = csv.reader(io.StringIO(cover("list", text, "--show", "--format", "csv")))
    assert list(rows) == [["1", "1", "'" + name, "s:x"], ["1", "2", "b"]]


@pytest.mark.parametrize("verb", ["solve", "list", "sample", "count"])
def test_a_clash_of_forced_options_is_explained(verb):
    done = run(verb, "cover", "-", stdin="a b c\na b\nb c\n", status=int(verb != "count"))
    assert all(part in done.stderr for part in ("option 1", "option 2", "'b'"))


def test_a_clash_of_wanted_options_is_explained():
    done = run("solve", "cover", "-", "--with", "4,7", stdin=ROTA, status=1)
    assert all(part in done.stderr for part in ("option 4", "option 7", "'van'"))


@pytest.mark.parametrize(
    ("text", "options", "reason"),
    [
        (
            "a b\na\nb\n",
            "--without 1",
            "the item 'a' needs an option, but every option that has it is excluded",
        ),
        (
            "2|a\na\na\na\n",
            "--without 2,3",
            "the item 'a' needs 2 of its 3 options, but 2 of its options are excluded",
        ),
        ("3|a\na\na\n", "--without 2", "the item 'a' needs more options than the 2 that it is in"),
        (
            "a b\na\nb\n",
            "--with 1 --without 1",
            "option 1 is required, but it is also excluded, or has no primary item",
        ),
        (
            "a b c\na b\nb c\nc\na\n",
            "--without 3,4",
            "the item 'c' needs an option, but 1 of its options is excluded, and option 2 clashes "
            "with option 1 on the item 'b'; option 1 is forced by the item 'a', since 1 of its "
            "options is excluded",
        ),
    ],
)
def test_a_reason_tells_excluded_options_from_missing_ones(text, options, reason):
    done = run("solve", "cover", "-", *options.split(), stdin=text, status=1)
    assert done.stderr == f"backtrack: no solution: {reason}\n"
