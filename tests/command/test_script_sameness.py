"""A script is the same rules in every interpreter, or else the run fails."""

import json
import os
import random
import shutil
import threading

import pytest
from lua import BITS, GAME, PROBLEM, SUBSETS, at_the_rare_leaf, returning, subsets
from support import answer, refusal, run, tool

pytestmark = pytest.mark.usefixtures("in_a_folder")

WAYS = [["--threads", 1], ["--threads", 3], ["--threads", 2, "--ledger", "a.db"]]


def printed(script, code):
    return run("count", script(PROBLEM, code), "--threads", 1).stderr


@pytest.mark.parametrize(
    "code",
    [
        "for i = 1, 15 do t['item' .. i] = i end for _, w in pairs(t) do add(w) end",
        "for i = 1, 15 do t['item' .. i] = i end for _, w in next, t do add(w) end",
        "for i = 1, 15 do t[{}] = i end for _, w in pairs(t) do add(w) end",
        "for i = 1, 15 do t[function() return i end] = i end for _, w in pairs(t) do add(w) end",
        "for i = 1, 15 do t[tostring({})] = i end for _, w in pairs(t) do add(w) end",
        "for i = 1, 15 do t['k' .. i] = i end "
        "while next(t) do add(t[next(t)]) t[next(t)] = nil end",
        "for w in io.popen('seq 15 | sort -R'):lines() do add(tonumber(w)) end",
    ],
)
def test_an_order_is_the_same_everywhere(script, code):
    before = (
        "local t, weights, target = {}, {}, 50 local function add(w) weights[#weights+1] = w end "
    )
    for way in WAYS:
        assert int(answer("count", script(SUBSETS, before + code), *way)) == subsets(
            range(1, 16), 50
        )


@pytest.mark.parametrize("size", [5, 12, 13, 300])
def test_pairs_and_next_give_every_key_in_the_documented_order(script, size):
    chance = random.Random(size)
    numbers = chance.sample(range(-1000, 1000), size)
    expected = [
        *sorted(n for n in numbers if n > 0),
        *sorted([n for n in numbers if n <= 0] + [n + 0.5 for n in numbers]),
        *sorted(f"'k{n}'" for n in numbers),
        "false",
        "true",
    ]
    keys = ", ".join(f"[{key}] = 1" for key in chance.sample(expected, len(expected)))
    code = f"""for _, iterate in ipairs{{pairs, function(t) return next, t end}} do
      local t = {{{keys}}}
      for k in iterate(t) do print(k) if #tostring(k) % 2 == 0 then t[k] = nil end end end"""
    assert printed(script, code).split() == [str(key).strip("'") for key in expected] * 2


def test_what_lua_promises_of_traversals(script):
    code = """local t = {a = 1, b = 2, c = 3}
      for k in pairs(t) do t.c = nil for l in next, t do io.write(k, l, ' ') end end
      for k in pairs(setmetatable({}, {__pairs = function() return ipairs{7} end})) do print(k) end
      print(next({}), select(2, pcall(pairs)), ('%s|%5s|%%|%d'):format('a', true, 3))"""
    assert printed(script, code).startswith("aa ab ba bb 1\nnil\tbad argument #1 to ")


SORTING = """local t = {{}} math.randomseed(1)
for i = 1, {0} do t[i] = {{ {1}, i }} end
table.sort(t, function(a, b) return a[1] < b[1] end)
for i = 1, #t do io.stderr:write(t[i][1], ' ', t[i][2], '\\n') end"""


@pytest.mark.parametrize(
    "key", ["math.random(9)", "math.random(1 << 40)", "-i", "math.min(i, 3000 - i)"]
)
def test_a_sort_is_right_and_repeats(script, key):
    lines = printed(script, SORTING.format(3000, key))
    pairs = [tuple(map(int, line.split())) for line in lines.splitlines()]
    assert [first for first, _ in pairs] == sorted(first for first, _ in pairs)
    assert sorted(second for _, second in pairs) == list(range(1, 3001))
    assert printed(script, SORTING.format(3000, key)) == lines


@pytest.mark.skipif(not shutil.which("lua5.4"), reason="needs Lua's own command")
@pytest.mark.parametrize("size", [129, 130, 257, 1000])
def test_a_sort_leaves_equal_items_where_lua_does(script, size):
    code = SORTING.format(size, "math.random(9)")
    assert printed(script, code) == tool("lua5.4", "-e", "io.stderr = io.stdout " + code)


@pytest.mark.parametrize("way", WAYS)
def test_start_draws_what_one_thread_draws(script, way):
    start = """function() weights = {}
      for i = 1, 15 do weights[i] = math.random(20) end
      print(table.unpack(weights)) return {0, 0} end"""
    done = run("count", script(SUBSETS, "local weights local target = 70", start=start), *way)
    [weights] = set(done.stderr.splitlines())
    assert int(done.stdout) == subsets(map(int, weights.split()), 70)
    assert (
        printed(script, "math.randomseed(0) print(math.random(20))").split() == weights.split()[:1]
    )


@pytest.mark.parametrize("way", WAYS)
def test_a_late_draw_may_change_only_the_order(script, way):
    shuffled = "function(n) local b = math.random(0, 1) return n < 1 << 15 and {b, 1 - b} or {} end"
    every = "function(n) if n == 99 then print('once') end return n >= 1 << 15 end"
    done = run("count", script(BITS, choices=shuffled, solved=every), *way[:2])
    assert (done.stdout, done.stderr) == ("32768\n", "once\n")
    drawn = script(BITS, solved="function(n) return n > 60000 and math.random(2) == 1 end")
    assert "solved gives another answer" in refusal("count", drawn, *way)


def test_a_game_may_not_draw_its_rules(script):
    drawn = script(GAME, start=returning(60), apply="function(n) return n - math.random(n) end")
    assert "apply gives another answer" in refusal("solve", drawn)


@pytest.mark.parametrize(
    "seed", ["os.time()", "", "os.clock() * 1e6 // 1", "tonumber(os.date('%S'))"]
)
def test_a_seed_from_the_clock_is_found_out(script, seed):
    before = f"""math.randomseed({seed}) local weights, target = {{}}, 70
      for i = 1, 15 do weights[i] = math.random(20) end"""
    for way in WAYS[1:]:
        assert "clock" in refusal("count", script(SUBSETS, before), *way)
    assert answer("count", script(SUBSETS, before), "--threads", 1)


def test_a_seed_from_the_clock_is_an_error_even_if_the_draws_agree(script):
    file = script(PROBLEM, "math.randomseed() local _ = math.random(1)")
    assert "fix the seed" in refusal("count", file, "--threads", 2)
    shuffled = "function(n) local c = math.random(2) return n < 3 and {c, 3 - c} or {} end"
    file = script(PROBLEM, "math.randomseed(os.time())", choices=shuffled)
    assert answer("count", file, "--threads", 2) == "3\n"


def test_rules_may_not_depend_on_the_order_of_tables_that_a_search_made(script):
    first = "function(n) return next({[node(1)] = 1, [node(2)] = 2})[1] == 1 end"
    before = "local made = {} local function node(i) made[i] = made[i] or {i} return made[i] end"
    assert "order of tables" in refusal("count", script(BITS, before, solved=first), "--threads", 2)


def test_a_twin_leaves_no_trace(script, tmp_path):
    before = "local log = io.open('log', 'w') log:setvbuf('no') log:write(os.date('%Y'), '\\n')"
    acts = at_the_rare_leaf("log:write('found\\n') and os.execute('echo found >> echoed')")
    assert answer("count", script(BITS, before, solved=acts), "--threads", 1, "--units", 4) == "1\n"
    assert (tmp_path / "log").read_text().split()[1:] == ["found"]
    assert (tmp_path / "echoed").read_text() == "found\n"


def test_a_test_for_emptiness_does_not_disturb_the_order(script):
    code = """local t, list = {}, {} for i = 100, 199 do t['k' .. i], list[i - 99] = i, i end
      list.z = 0
      print(next(t) == nil, not next(t), next(t) ~= nil, next({[false] = 1}) == nil)
      if next(t) then print((next(t))) end
      local alias = next print(next(t) ~= nil and (alias(t)))
      local last for k in pairs(list) do last = k end print(last)"""
    assert printed(script, code).split() == ["false", "false", "true", "false", "k100", "k100", "z"]


def test_the_clock_may_be_read_for_other_ends(script, tmp_path):
    before = "local began, log = os.clock(), io.open('log', 'a') log:setvbuf('no')"
    file = script(
        BITS, before, solved=at_the_rare_leaf("log:write(os.clock() - began, '\\n') ~= nil")
    )
    assert answer("count", file, "--threads", 2) == "1\n"
    assert len((tmp_path / "log").read_text().splitlines()) == 1


def test_a_named_pipe_is_read_once_for_all(script):
    os.mkfifo("pipe")

    def feed():
        with open("pipe", "w") as pipe:
            pipe.write("\n".join(map(str, range(1, 18))))

    threading.Thread(target=feed, daemon=True).start()
    before = (
        "local weights, target = {}, 50 for w in io.lines('pipe') do weights[#weights+1] = w+0 end"
    )
    assert int(answer("count", script(SUBSETS, before), "--threads", 3)) == subsets(
        range(1, 18), 50
    )


def test_a_command_keeps_its_exit_status(script):
    file = script(PROBLEM, "local p = io.popen('echo a; exit 3') print(p:read('a'), p:close())")
    assert run("count", file, "--threads", 2).stderr.startswith("a\n\tnil\texit\t3\n")


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        (PROBLEM, {"key": "function(n) return n * 2^56 + 1 end"}),
        (PROBLEM, {"key": returning("-2^53")}),
        (PROBLEM, {"choices": returning("{2^70}")}),
        (GAME, {"start": returning("2^53")}),
        (GAME, {"moves": returning("{2^60}")}),
        (GAME, {"apply": returning("2^62")}),
    ],
)
def test_a_large_float_is_refused(script, rules, changes):
    assert "1 << 56" in refusal("count", script(rules, **changes))


def test_a_large_integer_and_a_small_float_are_keys(script):
    for key in "n << 56", "2^53 - 1 - n":
        assert answer("count", script(PROBLEM, key=f"function(n) return {key} end")) == "3\n"


@pytest.mark.parametrize(
    "hog", ["local t = {} for i = 1, 3e6 do t[i] = i end", "local _ = ('x'):rep(3e7)"]
)
@pytest.mark.parametrize(
    "catch",
    ["pcall(f)", "xpcall(f, tostring)", "coroutine.resume(coroutine.create(f))", "load(f)"],
)
def test_no_script_can_catch_the_end_of_its_memory(script, hog, catch):
    file = script(
        PROBLEM, f"local function f() {hog} end", solved=f"function() return not not {catch} end"
    )
    assert run("count", file, "--memory", "16M", status=3).stdout == ""


def test_garbage_is_no_end_of_memory_and_errors_can_be_caught(script):
    solved = """function(n) collectgarbage('stop')
      for _ = 1, 99 do local _ = {('x'):byte(1, -1), table.move({}, 1, 0, 1), {}} end
      for _ = 1, 2e5 do local _ = {} end return not pcall(error) and n == 3 end"""
    # One thread, since an interpreter that is short of memory can collect only its own garbage.
    file = script(PROBLEM, solved=solved)
    assert answer("count", file, "--memory", "4M", "--threads", 1) == "3\n"
    assert "os.exit" in refusal("count", script(PROBLEM, solved=returning("pcall(os.exit)")))


@pytest.mark.plain_build
def test_no_script_can_catch_the_end_of_its_time(script):
    file = script(PROBLEM, solved=returning("pcall(function() while true do end end)"))
    assert run("count", file, "--time-limit", 0.1, status=3).stdout == ""


def test_the_locale_is_c(script, tmp_path):
    if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/tr_TR"):
        pytest.skip("needs the sources of locales")
    tool("localedef", "-i", "tr_TR", "-f", "UTF-8", tmp_path / "tr_TR.UTF-8")
    turkish = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "tr_TR.UTF-8"}
    file = script(
        PROBLEM,
        "os.setlocale('') os.setlocale('tr_TR.UTF-8')",
        solved="function(n) return n == 3 and ('tin'):upper() == 'TIN' and 'B' < 'a' end",
        cost=returning(0.5),
    )
    assert json.loads(answer("solve", file, "--json", env=turkish))["cost"] == 0.5


@pytest.mark.parametrize(
    ("rules", "field", "meant"),
    [(GAME, "results", "result"), (PROBLEM, "Key", "key"), (PROBLEM, "udno", "undo")],
)
def test_a_misspelt_function_gets_a_warning(script, rules, field, meant):
    remarks = run("solve", script(rules, **{field: returning("nil")})).stderr
    assert remarks.count(f"'{field}' is ignored; did you mean '{meant}'?") == 1
    assert run("solve", script(rules, helper=returning(1), keys="{}")).stderr == ""
