"""Games with scores, keys and horizons, lines of play, counts by depth, and answers in time."""

import json
from collections import Counter
from functools import cache

import pytest
from lua import GAME
from support import EXAMPLES, answer, refusal, run, solved

COINS = (3, 9, 1, 2, 7, 7, 1, 8, 4)
# Each player takes a coin from either end of the row. A position is "FIRST LAST LEAD".
ROW = {
    "start": f"function() return '1 {len(COINS)} 0' end",
    "format": "function(p) return (p:gsub(' ', '/')) end",
    "moves": "function(p) return {'left', 'right'} end",
    "apply": """function(p, m) local i, j, lead = read(p)
        if m == 'left' then return (i + 1) .. ' ' .. j .. ' ' .. -(lead + coins[i]) end
        return i .. ' ' .. (j - 1) .. ' ' .. -(lead + coins[j]) end""",
    "score": "function(p) local i, j, lead = read(p) return i > j and lead or nil end",
}
READ = f"""local coins = {{{", ".join(map(str, COINS))}}}
local function read(p) local i, j, lead = p:match('(%S+) (%S+) (%S+)')
    return tonumber(i), tonumber(j), tonumber(lead) end"""


def lead(coins):
    return max(coins[0] - lead(coins[1:]), coins[-1] - lead(coins[:-1])) if coins else 0


def value(margin):
    return "win" if margin > 0 else "loss" if margin < 0 else "draw"


def test_a_scored_game_gives_its_margins(script):
    path, margin = script(ROW, READ), lead(COINS)
    found = solved(path, "--each-move", "--line")
    assert (found["value"], found["plies"], found["score"]) == (value(margin), None, margin)
    assert [move["score"] for move in found["moves"]] == [
        COINS[0] - lead(COINS[1:]),
        COINS[-1] - lead(COINS[:-1]),
    ]
    assert found["line"][0] == found["best"]
    row = list(COINS)
    taken = [row.pop(0 if move == "left" else -1) for move in found["line"]]
    assert (row, sum(taken[::2]) - sum(taken[1::2])) == ([], margin)
    assert answer("solve", path).split()[::3] == [value(margin), str(margin)]


def test_a_listing_appends_each_margin(script):
    lines = answer("list", script(ROW, READ)).splitlines()
    assert len(lines) == int(answer("count", script(ROW, READ))) > 100
    for line in lines:
        first, last, ahead, *_, margin = line.replace("/", " ").split()
        assert int(margin) == int(ahead) + lead(COINS[int(first) - 1 : int(last)])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"score": "function() return 0 end"}, "rename"),
        ({"score": "function() end", "result": "function() end"}, "rename"),
        ({"score": "function(n) return n == 0 and 0.5 or nil end"}, "integer"),
        ({"score": "function() end"}, "no score"),
        ({"key": "function() return 1 end"}, "rename"),
        ({"key": "function(a, b) return a * 100 + b end"}, "field 'key'"),
        (
            {
                "start": "function() return 101 end",
                "key": "function(n) return n > 20 and n // 10 + 100 or n end",
            },
            "field 'key'",
        ),
        ({"horizon": "7"}, "rename"),
        ({"horizon": "function() return 1 end"}, "rename"),
    ],
)
def test_a_field_that_means_something_else_is_refused(script, changes, cause):
    assert cause in refusal("solve", script(GAME, **changes))


def test_a_key_saves_work_and_merges_no_count(script):
    heaps = {
        "start": "function() return 7 | 7 << 8 end",
        "moves": """function(n) local moves = {}
            for take = 1, n & 255 do moves[#moves + 1] = take end
            for take = 1, n >> 8 do moves[#moves + 1] = take << 8 end
            return moves end""",
        "apply": "function(n, m) return n - m end",
    }
    plain = solved(script(heaps), "--threads", 1)
    path = script(
        heaps,
        key="function(n) return math.min(n, n >> 8 | (n & 255) << 8) end",
        horizon="function(n) return (n & 255) + (n >> 8) end",
    )
    keyed = solved(path, "--threads", 1)
    assert (keyed["value"], keyed["plies"]) == (plain["value"], plain["plies"]) == ("loss", 14)
    assert int(keyed["nodes"]) < int(plain["nodes"])
    assert answer("count", path) == "64\n"


# From a brute force in Python.
@pytest.mark.parametrize(("pits", "seeds", "margin"), [(2, 2, -2), (2, 6, 8), (3, 2, 4), (3, 3, 2)])
def test_the_kalah_example(pits, seeds, margin):
    assert solved(EXAMPLES / "kalah.lua", pits, seeds)["score"] == margin


def test_the_hex_example():
    assert answer("solve", EXAMPLES / "hex.lua", 3).startswith("win 5 ")
    assert answer("count", EXAMPLES / "hex.lua", 3) == "5514\n"


def test_positions_by_depth_are_the_published_ones():
    """OEIS A212693."""
    rows = [
        line.split()
        for line in answer("count", "connect4", "--by-depth", "--depth", 8).splitlines()
    ]
    assert [int(row[2]) for row in rows] == [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]
    assert rows[7] == ["7", "823536", "54859"]


def test_endless_play_is_counted_only_to_a_depth():
    assert "give a depth" in run("count", "dodgem", 3, "--by-depth", status=2).stderr
    assert len(answer("count", "dodgem", 3, "--by-depth", "--depth", 40).splitlines()) == 41


class Connect:
    """A board is a tuple of columns, and a column a tuple of stones."""

    def __init__(self, width, height, line):
        self.start, self.height, self.line = ((),) * width, height, line
        self.rating = cache(self.rating)

    def is_lost(self, board):
        stones = {(x, y): s for x, column in enumerate(board) for y, s in enumerate(column)}
        return any(
            all(stones.get((x + i * dx, y + i * dy)) == stone for i in range(self.line))
            for (x, y), stone in stones.items()
            for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
        )

    def children(self, board):
        stone = sum(map(len, board)) % 2
        return [
            (*board[:x], (*column, stone), *board[x + 1 :])
            for x, column in enumerate(board)
            if len(column) < self.height and not self.is_lost(board)
        ]

    def rating(self, board):
        """1000 less the plies to a win, or the opposite."""
        if self.is_lost(board):
            return -1000
        best = max((-self.rating(child) for child in self.children(board)), default=0)
        return best - (best > 0) + (best < 0)


@pytest.mark.parametrize(
    "shape", [(3, 3, 3), (4, 3, 3), (2, 6, 3), (10, 1, 2), (5, 2, 2), (5, 2, 5), (1, 70, 2)]
)
def test_any_board_and_line_agree_with_a_brute_force(shape):
    game, words = Connect(*shape), ["connect4", "{}x{}".format(*shape), shape[2]]
    found, rating = solved(*words, "--line"), game.rating(game.start)
    assert (found["value"], found["plies"]) == (
        value(rating),
        rating and 1000 - abs(rating) or None,
    )
    assert len(found["line"]) == (found["plies"] or shape[0] * shape[1])
    rows, layer = [], Counter([game.start])
    while layer:
        rows.append(f"{len(rows)} {sum(layer.values())} {len(layer)}")
        before, layer = layer, Counter()
        for board, lines in before.items():
            layer.update(dict.fromkeys(game.children(board), lines))
    assert answer("count", *words, "--by-depth").splitlines() == rows


@pytest.mark.parametrize("game", ["connect4 10x1 3", "connect4 4x3 3"])
def test_the_search_of_any_board_agrees_with_its_listing(game):
    listed = "".join(answer("list", *game.split()).splitlines(keepends=True)[::97][:300])
    assert answer("solve", *game.split(), "--positions", "-", stdin=listed) == listed


def test_the_line_of_an_endless_draw_ends_at_a_repetition(script):
    ring = {"moves": "function() return {1} end", "apply": "function(n) return (n + 1) % 6 end"}
    assert solved(script(GAME, **ring), "--line")["line"] == ["1"] * 6


def test_an_unfinished_answer_has_only_what_is_proved():
    done = run("solve", "connect4", "9x7", "--time-limit", 0.2, "--json", status=3)
    found = json.loads(done.stdout)
    assert (found["value"], found["complete"]) == (None, False)
    assert (found["at_least"], found["at_most"]) == ("loss", "win")


def test_play_moves_when_its_time_is_up():
    played = answer("play", "connect4", "9x7", "--think", 0.1, stdin="5\n")
    assert " plays " in played
    assert "unproved" in played
