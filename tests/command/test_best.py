"""Costs, subproblems and bounds in scripts. tests/c/test_best.c tests the engine itself."""

import collections
import json
import math
import os
import pty
import random
import signal

import pytest
from lua import PROBLEM
from support import EXAMPLES, PATIENCE, answer, read_until, refusal, run, start, svg_text, trace

# Up a staircase of arg[1] stairs. The cost is the number of steps.
STAIRS = {
    "start": "function() return {left = tonumber(arg[1]), paid = 0} end",
    "choices": "function() return {1, 2} end",
    "apply": "function(s, c) return c <= s.left and {left = s.left - c, paid = s.paid + 1} end",
    "solved": "function(s) return s.left == 0 end",
    "cost": "function(s) return s.paid end",
    "subproblem": "function(s) return s.left end",
}
# Along the `arcs` of a graph from a to z. A choice is the next node.
GRAPH = {
    "start": "function() return {at = 'a', paid = 0} end",
    "choices": """function(s) local t = {}
        for to in pairs(arcs[s.at] or {}) do t[#t + 1] = to end return t end""",
    "apply": "function(s, to) return {at = to, paid = s.paid + arcs[s.at][to]} end",
    "solved": "function(s) return s.at == 'z' end",
    "cost": "function(s) return s.paid end",
    "subproblem": "function(s) return s.at end",
}
# A tour of arg[1] random points.
TOUR = {
    "start": "function() return {at = 1, seen = 1, paid = 0} end",
    "choices": """function(s) local t = {}
        for to = 2, n do if s.seen >> to - 1 & 1 == 0 then t[#t + 1] = to end end return t end""",
    "apply": """function(s, to) local gap = math.abs(x[to] - x[s.at]) + math.abs(y[to] - y[s.at])
        return {at = to, seen = s.seen | 1 << to - 1, paid = s.paid + gap} end""",
    "solved": "function(s) return s.seen == (1 << n) - 1 end",
    "cost": "function(s) return s.paid end",
    "bound": "function(s) return s.paid end",
}
POINTS = """local n, x, y = tonumber(arg[1]), {}, {}
for i = 1, n do x[i], y[i] = math.random(), math.random() end"""
TOUR_SUBPROBLEM = "function(s) return s.seen * 64 + s.at end"


def asked(*arguments, threads=1, **options):
    return json.loads(answer(*arguments, "--json", "--threads", threads, **options))


def by_cost(*arguments):
    lines = answer("count", *arguments, "--by-cost").splitlines()
    return [tuple(map(int, line.split())) for line in lines]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_longest_common_subsequence(threads):
    a, b = ("".join(random.Random(seed).choices("ACGT", k=120)) for seed in (1, 2))
    longest = [0] * (len(b) + 1)
    for x in a:
        above = longest[:]
        for j, y in enumerate(b):
            longest[j + 1] = above[j] + 1 if x == y else max(above[j + 1], longest[j])
    found = asked("solve", EXAMPLES / "lcs.lua", a, b, threads=threads)
    assert found["cost"] == len(found["solution"]) == longest[-1]
    for word in (iter(a), iter(b)):
        assert all(letter in word for letter in found["solution"])
    assert threads > 1 or int(found["nodes"]) < len(a) * len(b)


@pytest.mark.parametrize("memory", ["1G", "600K"])
def test_every_question_about_a_knapsack(memory):
    chance = random.Random(3)
    items = [(chance.randint(1, 9), chance.randint(1, 4)) for _ in range(22)]
    loads = collections.Counter({(0, 0): 1})
    for weight, value in items:
        loads += {(w + weight, v + value): n for (w, v), n in loads.items() if w + weight <= 60}
    worth = collections.Counter()
    for (_, value), ways in loads.items():
        worth[value] += ways
    best = max(worth)
    words = [EXAMPLES / "knapsack.lua", 60, *(f"{w}:{v}" for w, v in items), "--memory", memory]
    assert by_cost(*words) == sorted(worth.items())
    assert asked("solve", *words)["cost"] == best
    assert asked("solve", *words, "--max-cost", 20.5)["cost"] == 20
    assert int(answer("count", *words, "--optimal")) == worth[best]
    assert int(answer("count", *words, "--min-cost", best - 3)) == sum(
        worth[best - less] for less in range(4)
    )
    listed = answer("list", *words, "--optimal", "--json").splitlines()
    assert [json.loads(line)["cost"] for line in set(listed)] == [best] * worth[best]


def test_counts_by_cost_have_any_size(script):
    stairs = script(STAIRS)
    ways = [(steps, math.comb(steps, 300 - steps)) for steps in range(150, 301)]
    assert by_cost(stairs, 300) == ways
    assert int(answer("count", stairs, 300, "--max-cost", 220)) == sum(n for _, n in ways[:71])
    assert answer("count", stairs, 3, "--by-cost", "--format", "csv") == "2,2\n3,1\n"
    assert answer("count", stairs, 1, "--by-cost", "--json") == '{"cost": 1, "count": "1"}\n'


def test_known_answers_of_the_examples():
    assert asked("solve", EXAMPLES / "slide.lua", "867254301")["cost"] == 31
    assert asked("solve", EXAMPLES / "slide.lua", "123456708")["solution"] == ["R"]
    assert asked("solve", EXAMPLES / "slide.lua", "12345678a0bc9def")["cost"] == 5
    run("solve", EXAMPLES / "slide.lua", "213456780", status=1)
    assert asked("solve", EXAMPLES / "jugs.lua")["cost"] == 6
    chains = [int(answer("count", EXAMPLES / "chain.lua", n, "--optimal")) for n in range(1, 16)]
    assert chains == [1, 1, 1, 1, 2, 2, 5, 1, 3, 4, 15, 3, 10, 14, 4]  # OEIS A079300


@pytest.mark.parametrize("named", [False, True])
def test_an_endless_region_just_past_the_best_cost_is_left(script, named):
    trap = script(
        {
            "start": "function() return {step = 0} end",
            "choices": "function(s) return s.lost and {0, 1} or s.step < 200 and {0, 2} or {} end",
            "apply": """function(s, c) if c == 2 then return {step = s.step + 1} end
                local lost = (s.lost or s.step) * 6364136223846793005 + c + 1
                return {step = s.step, lost = lost} end""",
            "solved": "function(s) return s.step == 200 end",
            "cost": "function(s) return s.step end",
            "bound": "function(s) return s.lost and 200.001 or s.step end",
            "subproblem": "function(s) return s.lost and 'x' .. s.lost or s.step end"
            if named
            else "nil",
        }
    )
    assert asked("solve", trap, "--memory", "16M")["cost"] == 200


def test_states_that_grow_do_not_fill_the_memory_on_an_endless_branch(script):
    words = script(
        {
            "start": "function() return '' end",
            "choices": "function() return {'a', 'b'} end",
            "apply": "function(s, c) return s .. c:rep(100) end",
            "solved": "function(s) return s == ('b'):rep(1200) end",
            "cost": "function(s) return #s end",
            "bound": "function(s) return #s end",
        }
    )
    assert asked("solve", words, "--memory", "8M")["solution"] == ["b"] * 12


def test_a_dive_that_runs_out_of_memory_ends_only_the_dive(script):
    """The first choice leads down for ever, and each level there holds 4000 choices."""
    rules = {
        "start": "function() return 0 end",
        "choices": "function(n) return n < 0 and wide or n == 0 and {-1, 1} or {1} end",
        "apply": "function(n, c) if n >= 0 then return n + c end return c == 1 and n - 1 end",
        "solved": "function(n) return n == 5 end",
        "cost": "math.abs",
        "bound": "math.abs",
    }
    wide = script(rules, "local wide = {} for i = 1, 4000 do wide[i] = i end")
    assert asked("solve", wide, "--memory", "2M")["solution"] == [1] * 5


def test_deepening_adds_less_than_half_to_branch_and_bound(script):
    tour = script(TOUR, POINTS)
    plain = trace(tour, 8)[-1]
    found = asked("solve", tour, 8)
    assert found["cost"] == plain["cost"]
    assert int(found["nodes"]) < 1.5 * int(plain["tries"])
    assert (
        asked("solve", script(TOUR, POINTS, subproblem=TOUR_SUBPROBLEM), 8)["cost"] == plain["cost"]
    )


@pytest.mark.parametrize("verb", ["solve", "list"])
@pytest.mark.parametrize("name", ["key", "subproblem"])
def test_dead_ends_are_remembered(script, verb, name):
    rules = {
        "start": "function() return 0 end",
        "choices": """function(n)
            return n == 0 and {2, 1} or n % 2 == 0 and n < 400 and {2, 4} or {} end""",
        "apply": "function(n, c) return n + c end",
        "solved": "function(n) return n == 1 end",
        name: "function(n) return n end",
    }
    assert answer(verb, script(rules)) == "1\n"


def test_a_cycle_that_improves_the_cost_is_shown(script):
    graph = script(GRAPH, "arcs = {a = {b = 1}, b = {c = 1, z = 5}, c = {d = -4}, d = {b = 1}}")
    for words in (["solve"], ["count", "--optimal"], ["list", "--optimal"]):
        message = refusal(*words, graph)
        assert "lowers the cost by 2" in message
        assert any(f"the cycle '{turn}'" in message for turn in ("c d b", "d b c", "b c d"))
    assert by_cost(graph) == [(6, 1)]
    aside = script(GRAPH, "arcs = {a = {c = 1, z = 5}, c = {d = -4}, d = {c = 1}}")
    assert answer("solve", aside) == "z\n"
    assert answer("list", aside, "--optimal") == "z\n"


def test_rules_that_leave_out_the_way_back_get_the_cheapest_way(script):
    arcs = """arcs = {a = {b = 9, c = 1}, b = {a = 9, c = 1, z = 1}, c = {a = 1, b = 1}, z = {}}"""
    apply = """function(s, to) if to ~= s.last then
        return {at = to, last = s.at, paid = s.paid + arcs[s.at][to]} end end"""
    graph = script(GRAPH, arcs, apply=apply)
    assert answer("solve", graph) == "c b z\n"
    assert by_cost(graph) == [(3, 1), (10, 1)]


def test_fractions_are_for_solve_alone(script):
    stairs = script(STAIRS, cost="function(s) return s.paid * 0.1 end")
    assert asked("solve", stairs, 60)["cost"] == 30 * 0.1
    for words in (["--optimal"], ["--by-cost"], ["--max-cost", 5]):
        assert "scale" in refusal("count", stairs, 60, *words)
    unnamed = script(STAIRS, cost="function(s) return s.paid * 0.5 end", subproblem="nil")
    assert answer("count", unnamed, 3, "--by-cost") == "1 2\n1.5 1\n"


@pytest.mark.parametrize("bound", ["nil", GRAPH["cost"]])
@pytest.mark.parametrize("back", ["", ", a = 1"])
def test_a_huge_cost_elsewhere_does_not_pass_for_rounding(script, bound, back):
    arcs = f"arcs = {{a = {{x = 1e18, b = 0.1, z = 50}}, b = {{z = 0.2{back}}}}}"
    graph = script(GRAPH, arcs, bound=bound)
    assert {answer("solve", graph, "--seed", seed) for seed in range(6)} == {"b z\n"}


@pytest.mark.parametrize("bound", ["nil", GRAPH["cost"]])
@pytest.mark.parametrize("back", ["", ", a = 1"])
@pytest.mark.parametrize(("last", "direct"), [(70, 100), (50, 10)])
def test_what_was_learnt_at_a_huge_cost_is_not_used_at_a_small_one(
    script, bound, back, last, direct
):
    """Beside 1e18, a step of 70 looks like 128, and one of 50 like 0."""
    arcs = f"""arcs = {{a = {{m = 1e18, z = {direct}, b = 1}}, b = {{m = 1}},
        m = {{z = {last}{back}}}}}"""
    choices = f"function(s) return s.at == 'a' and {{'m', 'z', 'b'}} or ({GRAPH['choices']})(s) end"
    graph = script(GRAPH, arcs, bound=bound, choices=choices)
    assert asked("solve", graph)["cost"] == min(2 + last, direct)
    assert trace(graph, "--remember")[-1]["cost"] == min(2 + last, direct)


@pytest.mark.parametrize("subproblem", ["nil", "function(s) return s.at end"])
def test_costs_that_overflow_far_past_the_best_are_not_asked_for(script, subproblem):
    doubling = {
        "start": "function() return {at = 1, paid = 0} end",
        "choices": "function(s) return s.at == 1 and {2} or {2 * s.at, s.at + 1} end",
        "apply": "function(s, to) return {at = to, paid = s.paid + to} end",
        "solved": "function(s) return s.at == 100 end",
        "cost": GRAPH["cost"],
        "bound": GRAPH["cost"],
    }
    found = asked("solve", script(doubling, subproblem=subproblem))
    assert found["solution"] == [2, 3, 6, 12, 24, 25, 50, 100]


def test_a_limit_that_the_best_solutions_meet_takes_no_search_of_paths():
    jugs = [EXAMPLES / "jugs.lua", 4, 7, 11, 13]
    for more in ([], ["--seed", 1]):  # fill the 11, and pour it into the 7
        assert asked("solve", *jugs, "--min-cost", 0, *more)["solution"] == ["0>2", "2>1"]
    assert answer("count", *jugs, "--optimal", "--min-cost", 2) == "1\n"


def test_a_seed_does_not_wander_among_cycles_that_cost_nothing(script):
    """Each of 40 junctions in a row has a free room of 14 cells, which leads only back."""
    rooms = """arcs = {a = {j1 = 0}, j41 = {z = 0}}
    for j = 1, 40 do
        arcs['j' .. j] = {['j' .. j + 1] = 1, [j .. '.1'] = 0}
        for cell = 1, 14 do
            local ways = {['j' .. j] = 0}
            for to = 1, 14 do ways[j .. '.' .. to] = 0 end
            arcs[j .. '.' .. cell] = ways
        end
    end"""
    found = asked("solve", script(GRAPH, rooms), "--seed", 1)
    assert found["solution"] == [f"j{j}" for j in range(1, 42)] + ["z"]


def test_rules_that_reject_repeats_are_noticed_after_a_long_corridor(script):
    arcs = """arcs = {a = {n1 = 0}, n100 = {b = 10, c = 1}, b = {c = 1, z = 1}, c = {b = 1, z = 20}}
    for i = 1, 99 do arcs['n' .. i] = {['n' .. i + 1] = 0} end"""
    apply = """function(s, to) local before = s
        while before do if before.at == to then return end before = before.parent end
        return {at = to, parent = s, paid = s.paid + arcs[s.at][to]} end"""
    graph = script(GRAPH, arcs, apply=apply)
    assert asked("solve", graph)["cost"] == 3
    assert by_cost(graph) == [(3, 1), (11, 1), (21, 1), (31, 1)]


@pytest.mark.parametrize("name", ["(#s + 2) // 3", "#s == 4 and 2 or #s"])
def test_a_subproblem_that_names_two_states_of_one_path_alike_is_refused(script, name):
    bits = {
        "start": "function() return '' end",
        "choices": "function(s) return #s < 6 and {0, 1} or {} end",
        "apply": "function(s, bit) return s .. bit end",
        "solved": "function(s) return #s == 6 end",
        "subproblem": f"function(s) return {name} end",
    }
    message = refusal("count", script(bits))
    assert "have the same subproblem" in message and "rename" in message


def test_a_seed_repeats_a_best_solution_on_any_threads(script):
    stairs = script(STAIRS)
    drawn = [asked("solve", stairs, 41, "--seed", seed)["solution"] for seed in range(6)]
    assert {len(steps) for steps in drawn} == {21} and len(set(map(tuple, drawn))) > 1
    assert asked("solve", stairs, 41, "--seed", 5, threads=3)["solution"] == drawn[5]
    cover = "a b\na\nb\na b\n"
    covers = {answer("solve", "cover", "-", "--seed", seed, stdin=cover) for seed in range(12)}
    assert covers == {"1 2\n", "3\n"}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"goal": "15"}, "goal must be"),
        ({"subproblem": "'stairs'"}, "must be a function"),
        ({"subproblem": "function(s) return s end"}, "an integer or a string"),
        ({"subproblem": "function() return 'stairs' end"}, "the start's own subproblem"),
        ({"subproblem": "function(s) return s.paid end"}, "have the same subproblem"),
    ],
)
def test_a_new_name_that_means_something_else_is_refused(script, changes, words):
    message = refusal("count", script(STAIRS, **changes), 9)
    assert words in message and "rename" in message


def test_a_subproblem_that_leaves_out_part_of_the_cost_is_refused(script):
    squares = script(STAIRS, cost="function(s) return s.paid * s.paid end")
    assert "different further costs" in refusal("solve", squares, 9)
    assert answer("count", squares, 9) == "55\n"


def test_goal_is_read_only_beside_a_cost(script):
    assert answer("count", script(PROBLEM, goal="15")) == "3\n"
    assert "goal" in run("solve", script(STAIRS, gaol="'max'"), 4).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["count", "--optimal", "--shard", "0/2"], "--optimal does not go"),
        (["count", "--by-cost", "--ledger", "l.db"], "--by-cost does not go"),
        (["count", "--by-cost", "--limit", 2], "does not go"),
        (["count", "--max-cost", "nan"], "needs a number"),
        (["solve", "--optimal"], "does not apply"),
    ],
)
def test_questions_that_do_not_go_together(script, tmp_path, words, cause):
    assert cause in refusal(*words, script(STAIRS), 5, cwd=tmp_path)


def test_a_question_about_costs_needs_them(script):
    assert "no function 'cost'" in refusal("count", script(PROBLEM), "--optimal")
    assert "does not apply" in refusal("count", "queens", 5, "--max-cost", 3)
    assert "within the limits" in run("solve", script(STAIRS), 5, "--max-cost", 2, status=1).stderr


def test_the_limits_are_part_of_a_ledger(script, tmp_path):
    words = [script(STAIRS, bound=STAIRS["cost"]), 90, "--units", 40]
    ledger = ["--ledger", tmp_path / "l.db"]
    total = sum(math.comb(steps, 90 - steps) for steps in range(45, 61))
    assert int(answer("count", *words, *ledger, "--max-cost", 60)) == total
    run("verify", *words, *ledger, "--max-cost", 60, "--sample", "all")
    for limit in ([], ["--max-cost", 61], ["--min-cost", 60]):
        assert "another problem" in refusal("count", *words, *ledger, *limit)
    shards = [answer("count", *words, "--max-cost", 60, "--shard", f"{i}/2") for i in (0, 1)]
    assert sum(map(int, shards)) == total


@pytest.mark.parametrize(
    "changes",
    [{}, {"subproblem": TOUR_SUBPROBLEM}, {"subproblem": TOUR_SUBPROBLEM, "bound": "nil"}],
)
def test_a_long_search_shows_and_then_prints_its_best_so_far(script, changes):
    screen, side = pty.openpty()
    tour = script(TOUR, POINTS, **changes)
    process = start("solve", tour, 40, "--json", stderr=side, env={**os.environ, "TERM": "xterm"})
    shown = read_until(screen, b", best " if "bound" in changes else b", bound ").decode()
    process.send_signal(signal.SIGINT)
    found = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert sorted(found["solution"]) == list(range(2, 41)) and not found["proved"]
    assert found["cost"] <= float(shown.split(", best ")[-1].split(",")[0].split("\033")[0]) + 1e-6
    os.close(side)
    os.close(screen)


def nodes_of(tree):
    yield tree
    for child in tree["children"]:
        yield from nodes_of(child)


def test_a_tree_with_the_memo_opens_each_subproblem_once(script):
    stairs = script(STAIRS)
    whole, short = (
        list(nodes_of(asked("tree", stairs, 9, *more))) for more in ([], ["--remember"])
    )
    assert (len(whole), len(short)) == (143, 18)
    assert sum("remembered" in node for node in short) == 8
    bests = [node.get("best_below", node["cost"]) for node in short if "new_best" in node]
    assert bests == [9, 8, 7, 6, 5]
    end = trace(stairs, 100, "--remember")[-1]
    assert (end["solutions"], end["cost"]) == ("573147844013817084101", 50)
    assert "neither" in refusal("tree", script(PROBLEM), "--remember")


@pytest.mark.parametrize("seed", range(8))
def test_the_views_find_the_best_cost_with_bounds_cycles_and_the_memo(script, seed):
    chance = random.Random(seed)
    names = "abcdefgz"
    arcs = {
        at: {to: chance.randint(1, 9) for to in chance.sample(names[max(i - seed % 2, 0) :], 2)}
        for i, at in enumerate(names[:-1])
    }

    def costs(at, seen):
        onward = [(to, weight) for to, weight in arcs.get(at, {}).items() if to not in seen]
        return [0] * (at == "z") + [w + c for to, w in onward for c in costs(to, seen + to)]

    text = json.dumps(arcs).replace('"', "").replace(":", " =")
    for bound in ("nil", GRAPH["cost"]):
        for more in ([], ["--remember"]):
            end = trace(script(GRAPH, f"arcs = {text}", bound=bound), *more)[-1]
            assert end.get("cost") == min(costs("a", "a"), default=None)
            assert bound != "nil" or int(end["solutions"]) == len(costs("a", "a"))


def test_a_figure_shows_costs_pruning_and_each_new_best():
    words = svg_text(answer("tree", EXAMPLES / "chain.lua", 5, "--format", "svg"))
    assert {"cost 3, bound 3", "new best, pruned", "pruned"} <= set(words)


@pytest.mark.parametrize("game", [["tictactoe"], ["sugar", 3], ["dodgem", 3]])
def test_a_game_with_the_memo_recalls_only_true_values(game):
    values = dict(line.split()[:2] for line in answer("list", *game).splitlines())
    events = trace(*game, "--remember")
    recalled = [event for event in events if event.get("remembered")]
    assert recalled and len(events) < 30000
    assert all(values[event["position"]] == event["value"] for event in [*recalled, events[-1]])
