"""Lua scripts, as people write them and get them wrong."""

import csv
import json
import math
import signal

import pytest
from lua import GAME, PROBLEM, returning
from support import HOSTILE, answer, refusal, run, start, svg_text, trace


@pytest.mark.parametrize(
    ("verb", "changes", "message"),
    [
        ("count", {"start": returning("nil")}, ":3: start must return the empty state, not nil"),
        ("count", {"choices": returning("5")}, ":4: choices must return a list"),
        ("count", {"choices": returning("nil")}, "{} for none, not nil"),
        ("count", {"choices": returning("{1.5}")}, "integers or strings, not 1.5"),
        ("count", {"choices": returning("{a = true}")}, "keys are 1, 2, 3"),
        ("count", {"choices": returning("{[0] = 1, 2}")}, "keys are 1, 2, 3"),
        ("count", {"choices": returning("{[0] = 0, [1] = 1, [2] = 2}")}, "keys are 1, 2, 3"),
        ("count", {"choices": returning("{1, nil, 2}")}, "not nil"),
        ("count", {"choices": returning(r"{'a\0b'}")}, "without a zero byte"),
        ("list", {"apply": "function(n) return n.x end"}, ":5: attempt to index a number"),
        ("list", {"apply": "function() error({}) end"}, ":5: table:"),
        ("count", {"apply": "function() error('mine', 0) end"}, ":5: mine"),
        ("count", {"apply": returning("true")}, ":5: apply must return the next state"),
        ("count", {"apply": "function() os.exit(0) end"}, ":5: the script called os.exit"),
        ("count", {"apply": "7"}, "apply must be a function, not 7"),
        ("solve", {"solved": returning("0")}, ":6: solved must return true or false, not 0"),
        ("estimate", {"solved": returning("x.y")}, ":6: attempt to index a nil"),
        ("count", {"solved": "nil"}, "has no function 'solved'"),
        ("count", {"undo": "function() error('no') end"}, ":7: no"),
        ("count", {"key": returning("{}")}, ":7: key must return an integer, a string or nil"),
        ("solve", {"cost": returning("'1'")}, ":7: cost must return a finite number"),
        ("solve", {"cost": returning("0/0")}, "a finite number"),
        ("solve", {"cost": returning("(1 << 53) + 1")}, "within 2^53"),
        ("solve", {"bound": returning("0")}, "without a function 'cost'"),
        ("solve", {"cost": returning("1"), "bound": returning("2")}, "has the bound 2"),
        ("solve --show", {}, "leave out --show"),
        ("solve --show", {"show": returning("{{{tint = 99}}}")}, "tint is from 1 to 12, not 99"),
        ("tree --format svg", {"show": returning("true")}, ":7: show must return text"),
        ("count", {"moves": returning("{}")}, "this has both"),
        ("count --unique", {}, "does not apply"),
        ("count --position 1", {}, "does not apply"),
        ("play", {}, "is a problem"),
    ],
)
def test_a_faulty_problem(script, verb, changes, message):
    assert message in refusal(*verb.split(), script(PROBLEM, **changes))


@pytest.mark.parametrize("verb", ["count", "list", "solve", "tree", "trace", "play"])
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": returning("{}")}, ":3: start must return a position"),
        ({"moves": "function(n) return n > 2 and {1} or n end"}, ":4: moves must return a list"),
        ({"apply": "function(n, m) return n > 3 and n - m or nil end"}, ":5: apply must return"),
        ({"result": "function(n) return n == 0 and 'won' end"}, "not the string 'won'"),
        ({"turn": returning("0")}, ":6: turn must return 1 or 2"),
    ],
)
def test_a_faulty_game_gives_no_answer(script, verb, changes, message):
    done = run(verb, script(GAME, **changes), stdin="1 1 1", status=2)
    assert message in done.stderr
    assert not any(word in done.stdout for word in ("win", "loss", "draw", "lose"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nreturn {{", ":3: unexpected symbol"),
        ("local x = 1\n\nx = 2", ":3: the script must return a table"),
        ("", ":1: the script must return a table"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
    ],
)
def test_a_script_that_does_not_load(tmp_path, source, message):
    (tmp_path / "s.lua").write_text(source)
    assert message in refusal("count", tmp_path / "s.lua")
    assert "cannot open" in refusal("count", tmp_path / "missing.lua")


def test_changing_a_state_in_place_needs_undo(script):
    rules = {
        "start": returning("{}"),
        "choices": "function(s) return #s < 3 and {1, 2} or {} end",
        "apply": "function(s, c) s[#s + 1] = c; return s end",
        "solved": "function(s) return #s == 3 end",
    }
    assert ":5: apply returned the table that it was given" in refusal("count", script(rules))
    assert answer("count", script(rules, undo="function(s) s[#s] = nil end")) == "8\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_saved_on_windows(script, encoding):
    file = script(PROBLEM, "#!/usr/bin/env backtrack")
    file.write_bytes(file.read_text().replace("\n", "\r\n").rstrip().encode(encoding))
    assert answer("count", file) == "3\n"


PERMUTATIONS = {
    "start": "function() local s = {} for w in words:gmatch('%a+') do s[w] = {} end return s end",
    "choices": """function(s) local l = {}
      for _, w in pairs(order) do l[#l + 1] = s[w] and w end return l end""",
    "apply": "function(s, w) s[w] = nil; return s end",
    "undo": "function(s, w) s[w] = true end",
    "solved": "function(s) return next(s) == nil end",
}
SHUFFLED = """local words, order = io.read('a'), {}
for w in words:gmatch('%a+') do order[{}] = w end"""


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_choices_from_pairs_and_words_from_standard_input(script, threads):
    arguments = (script(PERMUTATIONS, SHUFFLED), "--threads", threads)
    words = "ant bee cat dog eel fox gnu hen"
    assert answer("count", *arguments, stdin=words) == "40320\n"
    assert len(set(answer("list", *arguments, stdin=words).splitlines())) == math.factorial(8)


def test_every_interpreter_has_the_same_random_numbers(script):
    before = "local salt = math.random(1000)"
    file = script(
        PROBLEM,
        before,
        choices="function(n) return n < 17 and {1, salt} or {} end",
        apply="function(n) return n + 1 end",
        solved="function(n) return n == 17 end",
    )
    assert answer("count", file, "--threads", 4) == f"{2**17}\n"


def test_what_a_script_prints_is_no_answer(script):
    done = run(
        "count",
        script(PROBLEM, "print('a', 1) io.write('b') io.stdout:write(arg[1], ...)"),
        "--threads",
        1,
        "--",
        "--c",
    )
    assert (done.stdout, done.stderr) == ("3\n", "a\t1\nb--c--c")


def test_choices_keep_their_types_and_their_text(script):
    values = [HOSTILE, "a,b\n", "7", 7, -(2**63), 2**63 - 1, 2**62]
    items = "arg[1], 'a,b\\n', '7', 7.0, math.mininteger, math.maxinteger, 1 << 62"
    file = script(
        PROBLEM,
        choices=f"function(n) return n == 0 and {{{items}}} or {{}} end",
        apply="function(_, c) return c end",
        solved="function(c) return c ~= 0 end",
        show="function(c) return {{c}} end",
    )
    subject = (file, HOSTILE, "--threads", 1)
    listed = answer("list", *subject, "--json").splitlines()
    assert [json.loads(line)["solution"] for line in listed] == [[value] for value in values]
    cells = csv.reader(answer("list", *subject, "--format", "csv").splitlines(True))
    assert list(cells) == [[str(value)] for value in values]
    assert len(answer("list", *subject).splitlines()) == len(values)
    assert [event["choice"] for event in trace(*subject) if "choice" in event] == [
        *map(str, values)
    ]
    assert HOSTILE in svg_text(answer("tree", *subject, "--format", "svg"))


def test_broken_text_leaves_every_format_well_formed(script):
    file = script(
        PROBLEM,
        choices=r"function(n) return n == 0 and {'\xff\x1b[2J\xed\xa0\x80'} or {} end",
        apply=returning("3"),
        show=returning(r"'\x01\xc0'"),
    )
    assert answer("list", file) == "??[2J???\n"
    assert trace(file)[0]["choice"] == "\ufffd\x1b[2J\ufffd\ufffd\ufffd"
    assert "??" in svg_text(answer("tree", file, "--format", "svg"))


@pytest.mark.plain_build
def test_a_scripts_text_stays_text_in_the_page(script, page):
    file = script(
        PROBLEM,
        choices="function(n) return {arg[1]} end",
        show=returning("arg[1]"),
        apply="function(n) if n == 0 then return 3 end return nil, arg[1] end",
    )
    page.open(file, HOSTILE, fragment="#step=3")
    for selector in ("#sentence", "#stack", "#board"):
        assert HOSTILE in page.text(selector)
    assert not page.texts("img")


def test_a_deep_problem(script):
    file = script(
        PROBLEM, choices="function(n) return n < 300000 and {1} or {} end", solved=returning("true")
    )
    assert answer("count", file) == "300001\n"


ENDLESS = [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "coroutine.wrap(function() while true do end end)()",
    "string.find(('a'):rep(999), ('.*'):rep(99) .. 'b')",
]


@pytest.mark.plain_build
@pytest.mark.parametrize("code", ENDLESS)
def test_an_endless_script_yields_to_the_time_limit(script, code):
    loop = f"function() {code} end"
    for rules, changes in [
        (PROBLEM, {"before": code}),
        (PROBLEM, {"solved": loop}),
        (GAME, {"moves": loop}),
    ]:
        done = run("count", script(rules, **changes), "--time-limit", 0.1, status=3)
        assert (done.stdout, "time limit" in done.stderr) == ("", True)


@pytest.mark.plain_build
@pytest.mark.parametrize("code", ENDLESS)
def test_an_endless_script_yields_to_ctrl_c(script, code):
    with start("count", script(PROBLEM, apply=f"function() print('in') {code} end")) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", -signal.SIGINT)


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        (PROBLEM, {"before": "local t = {} while true do t[#t + 1] = {} end"}),
        (PROBLEM, {"apply": returning("('x'):rep(1 << 30)")}),
        (PROBLEM, {"choices": returning("{0}")}),
        (GAME, {"moves": returning("{1}")}),
        (GAME, {"apply": "function(n) return n .. 'x' end", "moves": returning("{1}")}),
    ],
)
def test_a_greedy_script_yields_to_the_memory_budget(script, rules, changes):
    done = run("count", script(rules, **changes), "--memory", "4M", status=3)
    assert (done.stdout, "memory budget" in done.stderr) == ("", True)


def test_the_best_so_far_is_marked_as_not_proved(script):
    file = script(
        PROBLEM,
        choices="function(n) return n < 200 and {1, 2} or {} end",
        solved="function(n) return n >= 200 end",
        cost="function(n) return -n / 4 end",
    )
    done = run("solve", file, "--time-limit", 1, "--json", status=3)
    best = json.loads(done.stdout)
    assert (best["cost"], best["proved"]) == (-sum(best["solution"]) / 4, False)
    assert "not proved" in done.stderr


def test_a_game_with_text_for_positions_and_a_second_move(script):
    """Taking two earns another move."""
    file = script(
        {},
        "local function read(p) return #p:match('o*'), tonumber(p:sub(-1)) end",
        players="{'Ann', 'Bob'}",
        start=returning("'oooo 1'"),
        turn="function(p) return select(2, read(p)) end",
        moves="""function(p)
          return table.move({'Take one', 'Take two'}, 1, math.min(2, (read(p))), 1, {}) end""",
        apply="""function(p, m) local n, who = read(p)
          return m == 'Take two' and ('o'):rep(n - 2) .. ' ' .. who
            or p:sub(2, -2) .. 3 - who end""",
    )

    def wins(heap):
        return heap > 0 and (not wins(heap - 1) or (heap > 1 and wins(heap - 2)))

    for line in answer("list", file).splitlines():
        position, value, _ = line.split()
        assert value == ("win" if wins(position.count("o")) else "loss")
        assert answer("solve", file, "--position", position).startswith(value)
    assert "Bob plays" in answer("play", file, stdin="Take one\n")


def test_a_game_with_many_moves(script):
    moves = """function(n) local l = {}
      for i = 1, n == 5 and 5000 or 0 do l[i] = i << 28 end return l end"""
    assert "most_moves" in refusal("count", script(GAME, moves=moves))
    assert answer("count", script(GAME, moves=moves, most_moves="5000")) == "5001\n"


def test_a_bad_position_is_refused(script):
    assert "is an integer" in refusal("solve", script(GAME), "--position", "x")
    assert "too big" in refusal(
        "solve", script(GAME, parse=returning("nil, 'too big'")), "--position", 9
    )
    assert answer("solve", script(GAME), "--position", 4) == "win 3 1\n"


def test_a_spreadsheet_shows_every_cell_as_text(script):
    texts = r"""{'=1+1', '@SUM(1)', '+x', '-2+3', '\t=1', '\27[31m', 'a,b', '-5', -7}"""
    file = script(
        PROBLEM, choices=f"function(n) return n == 0 and {texts} or {{}} end", apply=returning(3)
    )
    listed = answer("list", file, "--format", "csv", "--threads", 1)
    assert [cell for (cell,) in csv.reader(listed.splitlines())] == [
        *["'=1+1", "'@SUM(1)", "'+x", "'-2+3", "'\t=1"],
        *["?[31m", "a,b", "-5", "-7"],
    ]


def test_a_scripts_error_cannot_drive_the_terminal(script):
    assert "\x1b" not in refusal("count", script(PROBLEM, r"error('\27[2J')"))


@pytest.mark.parametrize("form", ["text", "csv"])
def test_every_listed_position_reads_back(script, form):
    texts = r"""{'###', '#', '"a', 'a"b', "'", 'a;b', 'a,b', ',', '=1', '-', '-x', '', '\27'}"""
    file = script(
        {},
        f"local texts = {texts}",
        start=returning("'start'"),
        moves="function(p) local l = {} "
        "for i = 1, p == 'start' and #texts or 0 do l[i] = i end return l end",
        apply="function(_, i) return texts[i] end",
    )
    listed = answer("list", file, "--format", form)
    assert len(listed.splitlines()) == 14
    assert answer("solve", file, "--positions", "-", "--format", form, stdin=listed) == listed


def test_ever_larger_positions_and_ever_cheaper_solutions(script):
    heaps = range(1, 3001)
    lines = answer("solve", script(GAME), "--positions", "-", stdin="\n".join(map(str, heaps)))
    assert lines.splitlines() == [
        f"{n} win {n // 3 * 2 + 1}" if n % 3 else f"{n} loss {n // 3 * 2}" for n in heaps
    ]
    chain = "function(n) return n < 20000 and {1} or {} end"
    file = script(
        PROBLEM, choices=chain, solved=returning("true"), cost="function(n) return -n end"
    )
    assert json.loads(answer("solve", file, "--json"))["solution"] == [1] * 20000
