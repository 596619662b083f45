"""`check` finds each kind of fault in a user's rules, and accuses no sound ones."""

import json
import random

import pytest
from support import BUILD, EXAMPLES, HOSTILE, answer, refusal, run

pytestmark = pytest.mark.not_for_tsan

# Six queens, in a state that is changed in place.
QUEENS = {
    "start": "function() return {n = 0} end",
    "choices": "function(s) return s.n < 6 and {1, 2, 3, 4, 5, 6} or {} end",
    "apply": """function(s, c)
        if s[c] or s[20 + c + s.n] or s[50 + c - s.n] then return nil end
        s[c], s[20 + c + s.n], s[50 + c - s.n], s.n = true, true, true, s.n + 1
        return s
      end""",
    "undo": """function(s, c)
        s.n = s.n - 1
        s[c], s[20 + c + s.n], s[50 + c - s.n] = nil
      end""",
    "solved": "function(s) return s.n == 6 end",
}
# Take or leave each of some weights, to reach a sum at the least cost.
PACKING = {
    "start": "function() return {at = 1, left = 20, cost = 0} end",
    "choices": "function(s) return W[s.at] and {'take', 'leave'} or {} end",
    "apply": """function(s, c)
        local w = c == 'take' and W[s.at] or 0
        if w <= s.left then
          return {at = s.at + 1, left = s.left - w, cost = s.cost + (w > 0 and s.at % 4 + 1 or 0)}
        end
      end""",
    "solved": "function(s) return s.left == 0 and not W[s.at] end",
    "cost": "function(s) return s.cost end",
}
WEIGHTS = "W = {3, 5, 2, 7, 4, 6, 1, 8, 5}"
RING = {
    "start": "function() return 0 end",
    "choices": "function() return {1, 2} end",
    "apply": "function(at, step) return (at + step) % 7 end",
    "solved": "function(at) return at == 3 end",
}
SUMS = {
    "start": "function() return tonumber(arg[1]) end",
    "choices": "function() return {1, 2} end",
    "apply": "function(left, term) if term <= left then return left - term end end",
    "solved": "function(left) return left == 0 end",
}
HEAP = {
    "start": "function() return 30 end",
    "moves": "function(h) return h > 2 and {1, 2} or h > 0 and {1} or {} end",
    "apply": "function(h, take) return h - take end",
}


def report(*subject, faulty, seconds=0.5):
    asked = ("check", *subject, "--json", "--time-limit", seconds)
    return json.loads(run(*asked, status=int(faulty)).stdout)


def fault(*subject, seconds=10):
    found = report(*subject, faulty=True, seconds=seconds)
    return found["fault"], *(example["choices"] for example in found["examples"])


def is_sound(*subject):
    return report(*subject, faulty=False)["fault"] is None


# --- Faults in a problem ---


def test_an_undo_that_does_not_restore(script):
    undo = QUEENS["undo"].replace(", s[50 + c - s.n] = nil", " = nil")
    kind, detour, differing = fault(script(QUEENS, undo=undo))
    assert (kind, len(detour)) == ("undo", 1) and len(differing) <= 2


def test_an_undo_that_fails_only_deep_in_the_tree(script):
    undo = QUEENS["undo"].replace(
        "s.n = s.n - 1", "s.n = s.n - 1 if s.n == 4 then s[c] = nil return end"
    )
    kind, detour, _ = fault(script(QUEENS, undo=undo))
    assert (kind, len(detour)) == ("undo", 5)


def test_an_apply_that_changes_the_state_and_then_rejects(script):
    apply = QUEENS["apply"].replace("if s[c] or", "if s[c] then return nil end s[c] = true if")
    found = report(script(QUEENS, apply=apply), faulty=True)
    assert (found["fault"], found["examples"][0]["role"]) == ("apply", "rejected")


def test_an_apply_that_changes_its_argument_where_there_is_no_undo(script):
    apply = PACKING["apply"].replace("if w <=", "s.left = s.left - (s.at == 3 and w or 0) if w <=")
    kind, detour, _ = fault(script(PACKING, WEIGHTS, apply=apply))
    assert (kind, len(detour)) == ("apply", 3)


def test_a_wrong_key_is_shown_by_two_states_whose_counts_differ(script):
    key = "function(s) local k = 0 for c = 1, 6 do k = 2 * k + (s[c] and 1 or 0) end return k end"
    path = script(QUEENS, key=key)
    kind, one, other = fault(path)
    solutions = [[2, 4, 6, 1, 3, 5], [3, 6, 2, 5, 1, 4], [4, 1, 5, 2, 6, 3], [5, 3, 1, 6, 4, 2]]
    counts = {sum(line[: len(start)] == start for line in solutions) for start in (one, other)}
    assert (kind, sorted(one), len(counts)) == ("key", sorted(other), 2)


def test_a_key_that_is_wrong_only_at_the_bottom_of_a_huge_tree(script):
    assert (
        fault(script(SUMS, key="function(left) return math.max(left // 2, left - 9) end"), 300)[0]
        == "key"
    )


@pytest.mark.parametrize("name", ["s.at", "s.left", "s.at * 100 + s.left // 2", "0"])
def test_a_wrong_subproblem(script, name):
    assert (
        fault(script(PACKING, WEIGHTS, subproblem=f"function(s) return {name} end"))[0]
        == "subproblem"
    )


def test_a_subproblem_that_hides_a_further_cost(script):
    rules = {
        "cost": "function(s) return s.cost ^ 2 end",
        "subproblem": "function(s) return s.at * 100 + s.left end",
    }
    assert "further costs" in report(script(PACKING, WEIGHTS, **rules), faulty=True)["message"]


@pytest.mark.parametrize(
    "rules",
    [
        {"bound": "function(s) return s.cost + s.left // 2 end"},
        {"bound": "function(s) return s.at == 7 and s.left == 6 and math.huge or 0 end"},
        {"bound": "function(s) return s.cost end", "goal": "'max'"},
    ],
)
def test_a_wrong_bound_is_shown_with_a_solution_under_it(script, rules):
    kind, state, solution = fault(script(PACKING, WEIGHTS, **rules))
    assert (kind, solution[: len(state)], len(solution)) == ("bound", state, 9)


def test_choices_that_are_not_in_the_order_of_their_bounds(script):
    path = script(PACKING, WEIGHTS, bound=PACKING["cost"], ordered_by_bound="true")
    assert fault(path) == ("ordered_by_bound", [])


# A knapsack. Only the claims read `rest` and `hash`.
KNAPSACK = """
static const int W[] = {3, 5, 2, 7, 4, 6, 1, 8}, V[] = {4, 7, 1, 9, 6, 5, 2, 11};
typedef struct { int at, weight, value, rest, hash; } state;
BT_DECLARE(.goal = BT_GOAL_MAX);
void start(state *s) { s->rest = 45; }
void choices(const state *s, bt_choices *l) { if (s->at < 8) bt_offer_range(l, 0, 1); }
bool apply(state *s, int c) {
    if (s->weight + c * W[s->at] > 18) { REJECT; return false; }
    s->hash ^= s->weight ^ (s->weight + c * W[s->at]);
    s->weight += c * W[s->at], s->value += c * V[s->at], s->rest -= V[s->at], s->at++;
    return true;
}
void undo(state *s, int c) { s->at--, s->weight -= c * W[s->at], s->value -= c * V[s->at]; UNDO; }
bool solved(const state *s) { return s->at == 8; }
int cost(const state *s) { return s->value; }
"""
CLAIMS = {
    "bound": "int bound(const state *s) { return s->value + s->rest; }",
    "choice_bound": """int bound(const state *s) { return 99; }
        int choice_bound(const state *s, int c) { return s->value + s->rest; }""",
    "key": "int key(const state *s) { return s->hash * 16 + s->at; }",
    "subproblem": "int subproblem(const state *s) { return s->hash * 16 + s->at; }",
}


@pytest.mark.parametrize("claim", CLAIMS)
@pytest.mark.parametrize("culprit", [None, "undo", "apply"])
def test_a_claim_is_not_blamed_for_a_state_that_was_not_restored(tmp_path, claim, culprit):
    restore = "s->rest += V[s->at], s->hash ^= s->weight ^ (s->weight + c * W[s->at])"
    undo = "" if culprit == "undo" else restore
    reject = "s->rest -= 9, s->hash ^= 9" if culprit == "apply" else ""
    path = tmp_path / "r.c"
    path.write_text(KNAPSACK.replace("UNDO", undo).replace("REJECT", reject) + CLAIMS[claim])
    assert report(path, faulty=bool(culprit), seconds=10)["fault"] == culprit


def test_a_duplicate_choice(script):
    choices = "function(left) return left == 5 and {1, 2, 1} or {1, 2} end"
    assert fault(script(SUMS, choices=choices), 9) == ("choices", [2, 2])


@pytest.mark.parametrize(
    "choices",
    [
        "function() calls = calls + 1 return calls % 5 == 0 and {1} or {1, 2} end",
        "function(left) if seen[left] then return {1} end seen[left] = true return {1, 2} end",
        "function() calls = calls + 1 return calls > 3000 and {1} or {1, 2} end",
    ],
)
def test_choices_that_depend_on_more_than_the_state(script, choices):
    assert fault(script(SUMS, "calls, seen = 0, {}", choices=choices), 16)[0] == "choices"


def test_a_cycle_with_no_subproblem(script):
    kind, start, again = fault(script(RING))
    assert (kind, sum(again[len(start) :]) % 7) == ("cycle", 0)
    assert is_sound(script(RING, subproblem="function(at) return at end"))


@pytest.mark.plain_build
def test_a_long_cycle_and_one_with_a_bound_that_does_not_rise(script):
    ring = {
        "choices": "function() return {1} end",
        "apply": "function(at) return (at + 1) % 500 end",
    }
    assert fault(script(RING, **ring))[0] == "cycle"
    assert (
        fault(script(RING, cost="function() return 1 end", bound="function() return 0 end"))[0]
        == "cycle"
    )


def variant(tmp_path, example, change):
    path = tmp_path / example
    text = (EXAMPLES / example).read_text()
    path.write_text(f"local R = (function() {text}\nend)()\n{change}\nreturn R")
    return path


@pytest.mark.plain_build
def test_a_cycle_that_only_a_distant_solution_shows(tmp_path):
    assert fault(variant(tmp_path, "jugs.lua", "R.subproblem = nil"))[0] == "cycle"


def test_a_subproblem_that_hides_every_solution(tmp_path):
    kind, solution = fault(
        variant(tmp_path, "jugs.lua", "R.subproblem = function(s) return s[1] end")
    )
    assert (kind, len(solution)) == ("subproblem", 6)
    assert is_sound(variant(tmp_path, "jugs.lua", "R.solved = function() return false end"))


def test_a_wrong_subproblem_where_every_state_is_a_solution(tmp_path):
    change = "local f = R.subproblem R.subproblem = function(s) return f(s) // 2 end"
    assert fault(variant(tmp_path, "lcs.lua", change), "TCTTATA", "CCATTAT")[0] == "subproblem"


def test_an_error_in_the_rules_is_shown_with_its_choices(script):
    found = report(
        script(SUMS, solved="function(left) return 1 // (left - 4) > 1 end"), 9, faulty=True
    )
    assert (found["fault"], sum(found["examples"][0]["choices"])) == ("error", 5)
    assert "s.lua:6" in found["message"]


# --- Faults in a game ---


@pytest.mark.parametrize(
    ("rules", "kind"),
    [
        ({"moves": "function(h) return h == 25 and {1, 1} or h > 0 and {1} or {} end"}, "moves"),
        ({"moves": "function(h) n = n + 1 return h > 2 and {1 + n % 2} or {} end"}, "moves"),
        (
            {"apply": "function(h, take) n = n + 1 return math.max(h - take - n % 3 // 2, 0) end"},
            "apply",
        ),
        ({"key": "function(h) return h > 9 and h or h % 4 end"}, "key"),
        ({"horizon": "function(h) return h == 7 and 6 or h end"}, "horizon"),
        (
            {
                "horizon": "function() return 99 end",
                "apply": "function(h, t) return h == 4 and 6 or h - t end",
            },
            "horizon",
        ),
        ({"format": "function(h) return ('%x'):format(h) end", "parse": "tonumber"}, "parse"),
        (
            {"format": "function(h) return h // 2 end", "parse": "function(t) return 2 * t end"},
            "parse",
        ),
        ({"score": "function(h) if h == 1 then return 3 end end"}, "error"),
    ],
)
def test_a_fault_in_a_game(script, rules, kind):
    if "score" in rules:
        rules["apply"] = "function(h, take) return h == 3 and 0 or h - take end"
    assert fault(script(HEAP, "n = 0", **rules))[0] == kind


def test_a_key_that_is_wrong_in_the_endgames_of_a_large_game(script):
    rules = {
        "start": "function() return 40 end",
        "moves": "function(p) return p & 63 > 1 and {1, 2, 3, 4} or {} end",
        "apply": "function(p, m) return (p >> 6 << 2 | m - 1) % (1 << 50) <<"
        " 6 | (p & 63) - 1 - m % 2 end",
        "key": "function(p) return math.max(p & 63, 6) end",
    }
    assert fault(script(rules), seconds=2)[0] == "key"


# --- Sound rules ---


SHUFFLED = """function(s) local l = {}
    for c = 1, s.n < 6 and 6 or 0 do table.insert(l, math.random(c), c) end return l end"""


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        (QUEENS, {}),
        (QUEENS, {"choices": SHUFFLED}),
        (
            QUEENS,
            {
                "undo": QUEENS["undo"].replace(
                    "s.n = s.n - 1", "s.n, s.undone = s.n - 1, (s.undone or 0) + 1"
                )
            },
        ),
        (QUEENS, {"key": "function(s) n = n + 1 return n end"}),
        (
            QUEENS,
            {
                "choices": "function(s) return s.n == 1 and s[1] and {1, 1,"
                " 3} or s.n < 6 and {1, 2, 3, 4, 5, 6} or {} end"
            },
        ),
        (
            PACKING,
            {"subproblem": "function(s) return s.at * 100 + s.left end", "bound": PACKING["cost"]},
        ),
        (
            PACKING,
            {
                "subproblem": "function(s) return s.left < math.max(1, (9 -"
                " s.at) * 8 + 6) and s.at * 100 + s.left or -s.at end"
            },
        ),
        (
            PACKING,
            {
                "cost": "function(s) return s.cost / 10 + 0.1 end",
                "subproblem": "function(s) return s.at * 100 + s.left end",
            },
        ),
        (
            PACKING,
            {"bound": "function(s) return W[s.at] and s.cost - math.random(3) or math.huge end"},
        ),
        (HEAP, {"format": "function(h) return ('%x'):format(h) end"}),
        (
            HEAP,
            {
                "format": "function(h) return ('%x'):format(h) end",
                "parse": "function(t) return tonumber(t, 16) end",
            },
        ),
        (
            {
                "start": "function() return 2000 end",
                "moves": "function(p) return p >= 200 and {1, 2} or {} end",
                "apply": "function(p, take) return p - 100 * take + 1 end",
            },
            {
                "format": "function(p) return p // 100 end",
                "parse": "function(t) return 100 * t end",
                "key": "function(p) return p // 100 end",
            },
        ),
    ],
    ids=lambda value: "-".join(value) if len(value) < 4 else "",
)
def test_sound_rules_are_not_accused(script, rules, changes):
    assert is_sound(script(rules, WEIGHTS + " n = 0", **changes))


@pytest.mark.parametrize("left", [3, 5000, 10**6, 10**12])
@pytest.mark.parametrize("changes", [{}, {"key": "function(left) return left end"}])
def test_a_long_countdown_is_no_cycle(script, left, changes):
    assert is_sound(script(SUMS, **changes), left)


def test_rules_may_avoid_repeats_themselves(script):
    rules = {
        "start": "function() return {at = 0, seen = 1} end",
        "choices": RING["choices"],
        "apply": """function(s, step)
            local at = (s.at + step) % 7
            if s.seen >> at & 1 == 0 then return {at = at, seen = s.seen | 1 << at} end
          end""",
        "solved": "function(s) return s.at == 3 end",
        "subproblem": "function(s) return s.at end",
    }
    assert is_sound(script(rules))


@pytest.mark.parametrize("seed", range(12))
def test_two_merged_states_are_accused_just_if_their_counts_differ(script, seed):
    """On a random layered graph, where the truth comes from counting its paths."""
    chance = random.Random(seed)
    arcs = [chance.sample(range(at + 1, at + 5), chance.randint(1, 2)) for at in range(14)] + [
        []
    ] * 4
    counts = [0] * 18
    for at in reversed(range(18)):
        counts[at] = (at in (14, 16)) + sum(counts[to] for to in arcs[at])
    reached = {0}
    for at in range(18):
        reached |= set(arcs[at] if at in reached else ())
    one, other = chance.sample(sorted(reached)[-5:], 2)
    rules = {
        "start": "function() return 0 end",
        "choices": "function(at) return ARCS[at + 1] end",
        "apply": "function(_, to) return to end",
        "solved": "function(at) return at == 14 or at == 16 end",
        "key": f"function(at) return at == {one} and {other} or at end",
    }
    path = script(rules, "ARCS = " + str(arcs).replace("[", "{").replace("]", "}"))
    assert report(path, faulty=counts[one] != counts[other], seconds=10)["states"]


ARGUMENTS = {"knights.c": (5, 4)}
RULES = [
    *sorted(EXAMPLES.glob("*.lua")),
    *(path for path in sorted(EXAMPLES.glob("*.c")) if "int main(" not in path.read_text()),
]


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.name)
def test_every_example_is_sound(path):
    assert is_sound(path, *ARGUMENTS.get(path.name, ()))


# --- The report ---


def test_the_report_says_how_much_was_covered(script):
    assert answer("check", script(QUEENS)) == "no fault found\nchecked all 153 states, to depth 6\n"
    assert "all above depth" in answer("check", script(SUMS), 200, "--time-limit", 0.2)
    whole = report(BUILD / "examples/knights.so", 4, 3, faulty=False, seconds=10)
    nodes = answer("count", BUILD / "examples/knights.so", 4, 3, "--by-depth").split()[1::3]
    assert whole["exhaustive"] and int(whole["states"]) == sum(map(int, nodes))


def test_choices_stay_text(script):
    name = "\x1b" + HOSTILE
    path = script(
        SUMS,
        f"NAME = [====[{name}]====]",
        choices="function() return {NAME, NAME} end",
        apply="function(left) return left - 1 end",
    )
    assert "\x1b" not in run("check", path, 3, status=1).stdout
    assert report(path, 3, faulty=True)["fault"] == "choices"


def test_only_queens_and_own_rules_are_checked():
    assert "your own rules" in refusal("check", "tictactoe")
    assert "does not apply" in refusal("check", "queens", "2,4,1,3", "--seed", 1)
