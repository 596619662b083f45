"""`sample` draws real solutions uniformly, and a seed repeats them."""

import json
import signal
from collections import Counter
from itertools import permutations, product

import pytest
from lua import BITS, PROBLEM, returning
from support import BUILD, EXAMPLES, answer, refusal, run, start

SUMS = {
    "start": "function() return tonumber(arg[1]) end",
    "choices": returning("{1, 2}"),
    "apply": "function(left, term) if term <= left then return left - term end end",
    "solved": "function(left) return left == 0 end",
    "key": "function(left) return left end",
}
# Every word of up to four letters in which no letter follows itself. The choices are shuffled.
WORDS = {
    "start": returning("''"),
    "choices": """function(word)
        local list = {}
        for _, letter in ipairs(#word < 4 and {'a', 'b', 'c'} or {}) do
          table.insert(list, math.random(#list + 1), letter)
        end
        return list
      end""",
    "apply": "function(word, c) if word:sub(-1) ~= c then return word .. c end end",
    "solved": returning("true"),
}
SPARSE = ",".join(map(str, [*range(2, 41, 2), *range(1, 10, 2), *"." * 15]))


def sample(*arguments, limit, seed=1):
    lines = answer("sample", *arguments, "--limit", limit, "--seed", seed).splitlines()
    assert len(lines) == limit
    return lines


def assert_uniform(subject, solutions):
    """Also that threads and memory change nothing."""
    each, freedom = 30, len(solutions) - 1
    drawn = sample(*subject, "--threads", 1, limit=each * len(solutions))
    seen = Counter(drawn)
    assert set(seen) == set(solutions)
    statistic = sum((times - each) ** 2 / each for times in seen.values())
    assert abs(statistic - freedom) < 5 * (2 * freedom + 4) ** 0.5
    assert sample(*subject, "--threads", 2, limit=len(drawn)) == drawn
    assert sample(*subject, "--threads", 5, "--memory", "4M", limit=len(drawn)) == drawn


def test_queens():
    solutions = [
        " ".join(map(str, columns))
        for columns in permutations(range(1, 8))
        if all(len({c + way * r for r, c in enumerate(columns)}) == 7 for way in (1, -1))
    ]
    assert_uniform(("queens", 7), solutions)
    assert_uniform(("queens", 7, "--start", 2), [line for line in solutions if line[0] == "2"])


@pytest.mark.parametrize("board", [14, 15, SPARSE], ids=["even", "odd", "sparse"])
def test_samples_of_larger_boards_are_solutions(board):
    drawn = sample("queens", board, "--threads", 3, limit=50)
    assert answer("check", "queens", "-", stdin="\n".join(drawn)).count(": a solution") == 50
    assert sample("queens", board, "--threads", 1, limit=5) == drawn[:5]
    assert sample("queens", board, limit=50, seed=2) != drawn


@pytest.mark.parametrize(
    "aid",
    [
        {},
        {"key": "function(word) return #word end"},
        {"subproblem": "function(word) return #word .. word:sub(-1) end"},
    ],
    ids=["plain", "key", "subproblem"],
)
def test_strings_in_any_order_and_solutions_that_extend(script, aid):
    words = [word for length in range(5) for word in product("abc", repeat=length)]
    legal = [" ".join(word) for word in words if all(map(str.__ne__, word, word[1:]))]
    assert_uniform([script(WORDS, **aid)], legal)


@pytest.mark.parametrize(
    "subject",
    [
        ("jugs.lua", 1, 2, 3),
        ("jugs.lua", 4, 3, 5, "--max-cost", 9, "--json"),
        ("lcs.lua", "ABCBDAB", "BDCABA", "--optimal", "--json"),
        ("knapsack.lua", "--min-cost", 5, "--max-cost", 9, "--json"),
        ("chain.lua", 15, "--optimal"),
        (BUILD / "examples/knights.so", 4, 3),
    ],
    ids=["cycles", "ceiling", "optimal", "window", "bound", "plug-in"],
)
def test_samples_are_printed_as_list_prints_them(subject):
    subject = (EXAMPLES / subject[0], *subject[1:])
    assert_uniform(subject, answer("list", *subject).splitlines())


def test_a_count_of_200_digits(script):
    drawn = [list(map(int, line.split())) for line in sample(script(SUMS), 1000, limit=40)]
    assert {sum(terms) for terms in drawn} == {1000}
    assert abs(sum(map(len, drawn)) / 40 - 723.6) < 8  # 1000 times the golden ratio, over root 5


def test_long_samples_are_made_in_smaller_batches_where_memory_is_short(script):
    path = script(SUMS, choices="function(left) return left > 30 and {1} or {1, 2} end")
    assert sample(path, 600, "--memory", "2M", limit=150) == sample(path, 600, limit=150)


def test_one_sample_is_the_default_and_it_can_be_drawn():
    assert answer("sample", "queens", 4) in ("2 4 1 3\n", "3 1 4 2\n")
    assert answer("sample", "queens", 4, "--start", 2, "--show").startswith(". Q . .\n")
    assert json.loads(answer("sample", "queens", 1, "--json")) == {"solution": [1]}
    assert len({answer("sample", "queens", 12) for _ in range(4)}) > 1


def test_no_solution_is_exit_1(script):
    never = script(PROBLEM, solved=returning("false"))
    for subject in (
        ["queens", 3],
        ["queens", 8, "--start", "1,2"],
        [never],
        [EXAMPLES / "subset_sum.lua", 3, 2, 2],
        [EXAMPLES / "knapsack.lua", "--min-cost", 99],
    ):
        done = run("sample", *subject, status=1)
        assert done.stdout == ""
        assert "no solution" in done.stderr


def test_what_count_refuses_is_refused(script):
    for words in (["queens", 33], [script(PROBLEM), "--optimal"]):
        assert refusal("sample", *words) == refusal("count", *words)
    assert "--unique" in refusal("sample", "queens", 8, "--unique")
    assert "sample" in refusal("sample", "tictactoe")


def test_a_key_that_is_caught_out_is_an_error(script):
    path = script(
        BITS,
        solved="function(n) return n == 1 << 15 end",
        key="function(n) return n > 1 and n < 4 and 0 or nil end",
    )
    assert "key" in refusal("sample", path, "--limit", 20, "--seed", 1, "--threads", 1)


def test_a_time_limit_is_exit_3(script):
    endless = script(
        BITS,
        choices="function(n) return n < 1 << 50 and {0, 1} or {} end",
        solved=returning("true"),
    )
    for subject in (["queens", 22], [endless]):
        assert run("sample", *subject, "--time-limit", 0.2, status=3).stdout == ""


def test_a_signal_ends_endless_samples():
    with start("sample", "queens", 8, "--limit", 10**15, "--memory", "8M") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == -signal.SIGINT
