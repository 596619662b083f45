"""Hard boards and huge boards."""

import json
import random
import resource

import pytest
from hard_queens import greedy
from support import answer, refusal, run


def solution(*arguments, **options):
    """Checks it here, apart from the command."""
    columns = list(map(int, answer("solve", "queens", *arguments, **options).split()))
    size = len(columns)
    assert sorted(columns) == list(range(1, size + 1))
    for sign in 1, -1:
        assert len({row + sign * column for row, column in enumerate(columns)}) == size
    return columns


def keeping(columns, kept):
    return " ".join(str(column) if kept(row) else "." for row, column in enumerate(columns))


def sparse(size, share, seed):
    chance = random.Random(seed)
    return [["#."[chance.random() < share] for _ in range(size)] for _ in range(size)]


def text(grid):
    return "\n".join(map("".join, grid))


@pytest.mark.parametrize(("size", "rows"), [(48, 19), (60, 25), (60, 22)])
@pytest.mark.parametrize("verb", ["solve", "list", "count"])
def test_a_greedy_start_leaves_no_solution(verb, size, rows):
    done = run(verb, "queens", size, "--start", greedy(size, rows), status=int(verb != "count"))
    assert done.stdout == "0\n" * (verb == "count")


@pytest.mark.parametrize(
    "first",  # OEIS A141843
    [
        "1 3 5 2 4 10 14 17 20 13 19 22 18 8 21 12 9 6 16 7 11 15",
        "1 3 5 2 4 9 11 13 15 17 23 25 22 28 26 24 27 7 12 16 18 8 10 14 20 6 21 19",
        "1 3 5 2 4 9 11 13 15 6 18 24 26 30 25 31 28 32 27 29 16 19 10 8 17 12 21 7 14 23 20 22",
        "1 3 5 2 4 9 11 13 15 6 8 25 27 33 31 23 28 26 29 32 30 16 18 12 10 17 7 14 21 19 24 22 20",
    ],
)
def test_first_solutions(first):
    assert answer("list", "queens", first.count(" ") + 1, "--limit", 1) == first + "\n"


def test_look_ahead_lists_what_the_walk_does():
    walked = answer("list", "queens", 16, "--limit", 5000).splitlines()
    for limit in 1, 2, 700, 4096:
        assert answer("list", "queens", 16, "--limit", limit).splitlines() == walked[:limit]
    unique = answer("list", "queens", 15, "--unique", "--limit", 5000).splitlines()
    assert answer("list", "queens", 15, "--unique", "--limit", 900).splitlines() == unique[:900]


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_sparse_board_agrees_with_exact_cover(seed, tmp_path):
    size, grid = 36, sparse(36, 0.195, seed)
    squares = [(r, c) for r in range(size) for c in range(size) if grid[r][c] == "."]
    items = [f"{k}{i}" for k in "rc" for i in range(size)] + ["|"]
    items += [f"{k}{i}" for k in "ab" for i in range(2 * size)]
    cover = "\n".join(
        [" ".join(items), *(f"r{r} c{c} a{r + c} b{r - c + size}" for r, c in squares)]
    )
    total = int(answer("count", "cover", "-", stdin=cover))
    covers = answer("list", "cover", "-", stdin=cover, status=int(not total)).splitlines()
    expected = sorted([squares[int(k) - 1][1] + 1 for k in line.split()] for line in covers)
    board = {"stdin": text(grid)}
    listed = answer("list", "queens", "-", "--threads", 3, status=int(not total), **board)
    assert [list(map(int, line.split())) for line in listed.splitlines()] == expected
    for options in ["--threads", 3], ["--ledger", tmp_path / "a.db"]:
        assert answer("count", "queens", "-", *options, **board) == f"{total}\n"
    assert "none differs" in answer("verify", "queens", "-", "--ledger", tmp_path / "a.db", **board)
    if total:
        assert solution("-", **board) in expected


def test_the_classes_of_a_wide_symmetric_board(tmp_path):
    half = sparse(34, 0.235, 1)[:17]
    board = {"stdin": text(half + [row[::-1] for row in reversed(half)])}
    every = [
        tuple(map(int, line.split()))
        for line in answer("list", "queens", "-", **board).splitlines()
    ]
    least = [s for s in every if s <= tuple(35 - c for c in reversed(s))]
    listed = answer("list", "queens", "-", "--unique", **board).splitlines()
    assert [tuple(map(int, line.split())) for line in listed] == least != every
    for options in [], ["--ledger", tmp_path / "a.db"]:
        assert answer("count", "queens", "-", "--unique", *options, **board) == f"{len(least)}\n"


def test_a_budget_is_never_taken_for_a_proof():
    board = {"stdin": text(sparse(150, 0.07, 2))}
    for verb in "solve", "list", "count":
        for budget in ["--time-limit", 0.3], ["--memory", "64K"]:
            assert run(verb, "queens", "-", *budget, status=3, **board).stdout == ""
    assert (
        json.loads(answer("estimate", "queens", "-", "--time-limit", 0.5, "--json", **board))[
            "seconds"
        ]
        > 1
    )


def test_a_large_open_board_with_too_few_columns_for_some_rows():
    board = ("." * 500 + "\n") * 470 + ("." * 29 + "#" * 471 + "\n") * 30
    run("solve", "queens", "-", stdin=board, status=1)


@pytest.mark.plain_build
def test_the_grid_counts_towards_the_memory():
    cap = 88 << 20
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))}
    line = ["count", "queens", 1000, "--start", 1, "--threads", 8, "--time-limit", 1, "--memory"]
    assert "time limit" in run(*line, "80M", status=3, **limit).stderr
    assert "budget is too small" in run(*line, "40M", status=3).stderr


@pytest.mark.parametrize("size", [1, 4, 5, 6, 8, 30, 100, 5000])
def test_a_seed_gives_a_random_solution_and_repeats_it(size):
    found = [tuple(solution(size, "--seed", seed, "--threads", 1)) for seed in (1, *range(1, 12))]
    assert found[0] == found[1]
    assert len(set(found)) >= (1 if size == 1 else 2 if size < 30 else 11)


def test_a_seed_finds_nothing_where_there_is_nothing():
    run("solve", "queens", 3, "--seed", 1, status=1)
    assert "does not apply" in refusal("solve", "tictactoe", "--seed", 1)


@pytest.mark.parametrize("seed", [[], ["--seed", 5]])
@pytest.mark.parametrize("step", [2, 4, 50, 1000, 5000, 100000])
@pytest.mark.not_for_tsan
def test_a_huge_board_is_completed(step, seed):
    whole = solution(100000, *seed)
    found = solution("-", stdin=keeping(whole, lambda row: row % step))
    assert all(found[row] == whole[row] for row in range(len(whole)) if row % step)


def test_a_huge_board_without_a_solution():
    """A queen moves to the first row's column, and the column that it left is attacked there."""
    whole = solution(100000, "--seed", 1)
    rising = {row + column for row, column in enumerate(whole)}
    falling = {row - column for row, column in enumerate(whole)}
    for row in range(1, len(whole)):
        moved_is_safe = row + whole[0] not in rising and row - whole[0] not in falling
        if moved_is_safe and whole[row] in rising:
            break
    board = [".", *whole[1:row], whole[0], *whole[row + 1 :]]
    assert (
        "no solution exists"
        in run("solve", "queens", "-", stdin=" ".join(map(str, board)), status=1).stderr
    )


@pytest.mark.parametrize("verb", ["count", "list", "solve", "estimate", "trace", "tree"])
def test_every_verb_reads_csplib(verb):
    board = "n = 5 numdiags = 2 diags = [[0, 1], [4, 0],]"
    options = ["--probes", 10] * (verb == "estimate")
    assert answer(verb, "queens", "-", "--diagonals", 1, *options, stdin=board)
