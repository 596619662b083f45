"""At and past the limits of docs/limits.md, under a cap on memory and time."""

import resource

import pytest
from support import run

pytestmark = pytest.mark.plain_build

BUDGETS = ["--memory", "64M", "--time-limit", 2, "--threads", 2]
CAP = 600 << 20

PROBLEM = """return {{
  start = function() return 0 end,
  choices = function(depth) {} end,
  apply = function(depth) return depth + 1 end,
  solved = function(depth) return depth == {} end,
}}"""
GAME = """return {{
  start = function() return 0 end,
  moves = function(position) {} end,
  apply = function(position, move) return position + move end,
}}"""
MANY = "local all = {{}} for i = 1, {} do all[i] = i end return all"
FILES = {
    "endless.lua": PROBLEM.format("return { 1 }", -1),
    "deep.lua": PROBLEM.format("return depth < 100000 and { 1 } or {}", 100000),
    "wide.lua": PROBLEM.format(MANY.format(10**9), 1),
    "broad.lua": PROBLEM.format(
        "ALL = ALL or { string.byte(('x'):rep(200000), 1, -1) } return ALL", -1
    ),
    "sprawling.lua": GAME.format("ALL = ALL or { string.byte(('x'):rep(4096), 1, -1) } return ALL"),
    "broad.dlx": "100000|a\n" + "a\n" * 200000,
    "proxy.lua": PROBLEM.format("return setmetatable({}, { __len = function() return 3 end })", 1),
    "heir.lua": PROBLEM.format("return setmetatable({}, { __index = { 1, 2 } })", 1),
    "recursive.lua": PROBLEM.format("local function f() return 1 + f() end return f()", 1),
    "unending.lua": GAME.format("return { 1, 2 }"),
    "long.lua": GAME.format("return position < 100000 and { 1 } or {}"),
    "bushy.lua": GAME.format(MANY.format(4097)),
    "deep.dlx": "\n".join([" ".join(items := [f"i{k}" for k in range(50000)]), *items]),
    "two-levels.lua": PROBLEM.format("if depth == 2 then return {} end " + MANY.format(2000), 2),
    "doubling.lua": PROBLEM.format("return depth < 1e5 and { 1, 2 } or {}", 10**5).replace(
        "solved", "key = function(depth) return depth end, solved"
    ),
    "blocked.param": "n = 4097 blocks = [[1, 1]]",
    "huge.param": "n = 100000001 init = []",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("limits")
    for name, text in FILES.items():
        (made / name).write_text(text)
    return made


def capped(line, status, folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))

    return run(*BUDGETS, *line.split(), status=status, cwd=folder, preexec_fn=cap)


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("count queens 8 --threads 4097", "4096"),
        ("count queens 8 --units 10000001", "10000000"),
        ("count queens 8 --shard 0/10000001", "10000000"),
        ("count queens 33", "32"),
        ("list queens 4097", "4096"),
        ("count queens 4097 --start 1", "4096"),
        ("solve queens blocked.param", "4096"),
        ("solve queens 100000001", "100000000"),
        ("solve queens huge.param", "100000000"),
        ("solve sugar 15", "14"),
        ("solve connect4 17x7", "128"),
        ("solve connect4 1x128", "128"),
        ("solve tictactoe 9x8", "8"),
        ("solve dodgem 99999999999999999999", "8"),
        ("solve bushy.lua", "most_moves"),
        ("count proxy.lua", "metatable"),
        ("count heir.lua", "metatable"),
        ("count recursive.lua --memory 256M", "stack overflow"),
        ("tree queens 13 --time-limit 60", "--depth"),
        ("tree deep.lua --time-limit 60", "--depth"),
        ("tree queens 129 --depth 1 --format svg", "128"),
    ],
)
def test_past_a_limit_is_refused(line, limit, folder):
    assert limit in capped(line, 2, folder).stderr


@pytest.mark.parametrize(
    "line",
    [
        "count queens 32",
        "count queens 4096 --start 1",
        "list queens 4096 --limit 1",
        "solve queens 100000000",
        "count endless.lua",
        "solve endless.lua",
        "count endless.lua --units 4",
        "count wide.lua",
        "solve unending.lua",
        "count unending.lua",
        "solve sugar 14",
        "solve connect4 9x7",
        "count tictactoe 8x8 8",
        "list dodgem 8",
    ],
)
def test_too_much_work_ends_with_its_budget(line, folder):
    done = capped(line, 3, folder)
    assert done.stdout == "" and "unfinished" in done.stderr


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("count deep.lua", "1\n"),
        ("count cover deep.dlx", "1\n"),
        ("solve long.lua", "loss 100000 1"),
        ("count long.lua", "100001\n"),
    ],
)
def test_depth_needs_no_call_stack(line, start, folder):
    assert capped(f"{line} --time-limit 60", 0, folder).stdout.startswith(start)


@pytest.mark.parametrize(
    "line",
    [
        "count broad.lua",
        "list broad.lua",
        "trace broad.lua",
        "trace cover broad.dlx",
        "trace sprawling.lua",
    ],
)
def test_a_broad_stack_keeps_to_the_budget(line, folder):
    assert "budget ran out at depth" in capped(f"{line} --time-limit 60", 3, folder).stderr


def test_large_counts_and_the_cut_keep_to_the_budget(folder):
    line = "count two-levels.lua --units 3000000 --shard 0/1000 --memory 4M"
    assert "memory budget" in capped(line, 3, folder).stderr
    printed = capped("count doubling.lua --memory 256M --time-limit 60", 0, folder).stdout
    assert int(printed[-30:]) == pow(2, 10**5, 10**29)
