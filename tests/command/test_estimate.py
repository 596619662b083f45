"""estimate. The exact values are from OEIS A000170 and A319284."""

import json
from decimal import Decimal

import pytest
from support import EXAMPLES, answer, refusal


def estimate(*arguments, **options):
    return json.loads(answer("estimate", *arguments, "--json", **options), parse_float=Decimal)


def assert_near(guess, name, exact):
    assert abs(guess[name] - exact) <= 4 * guess[f"{name}_error"] <= exact / 4


@pytest.mark.parametrize(
    ("n", "solutions", "nodes"),
    [(0, 1, 1), (1, 1, 2), (8, 92, 2057), (13, 73712, 4674890), (27, 234907967154122528, None)],
)
def test_empty_boards(n, solutions, nodes):
    guess = estimate("queens", n, "--seed", 1, "--probes", 20000)
    assert_near(guess, "solutions", solutions)
    if nodes:
        assert_near(guess, "nodes", nodes)
    assert guess["seconds"] > 0


def test_a_board_with_given_queens_and_blocked_squares():
    grid = ["..#.......", "." * 10, "......Q...", *["#........#"] * 2, *["." * 10] * 5]
    board = {"stdin": "\n".join(grid)}
    guess = estimate("queens", "-", "--seed", 2, "--probes", 20000, **board)
    assert_near(guess, "solutions", int(answer("count", "queens", "-", **board)))
    assert_near(guess, "nodes", len(answer("tree", "queens", "-", **board).splitlines()))


def test_a_seed_and_the_number_of_probes_repeat_an_estimate():
    first = estimate("queens", 12, "--time-limit", 1)
    again = estimate(
        "queens", 12, "--seed", first["seed"], "--probes", first["probes"], "--threads", 3
    )
    other = estimate("queens", 12, "--seed", first["seed"] + 1, "--probes", first["probes"])
    assert first["solutions"] == again["solutions"] != other["solutions"]


def test_no_solution_met_is_not_zero():
    assert "no probe met a solution" in answer("estimate", "queens", 3, "--probes", 100)
    assert estimate("queens", "1,2,.,.", "--probes", 100)["solutions"] is None


def test_a_tree_may_outgrow_a_double():
    guess = estimate(EXAMPLES / "subset_sum.lua", 0, *[0] * 2000, "--probes", 3)
    assert abs(guess["solutions"] / 2**2000 - 1) < 1e-8
    assert guess["solutions_error"] == 0


def test_a_game_has_no_estimate():
    assert "is for problems" in refusal("estimate", EXAMPLES / "nim.lua")
