"""Each file of examples/ gives its known answer."""

import json
import random
import subprocess
from collections import Counter
from functools import reduce
from itertools import permutations
from operator import xor

import pytest
from support import BUILD, EXAMPLES, PATIENCE, answer, run, svg_nodes, tool, trace

pytestmark = pytest.mark.not_for_tsan

KNIGHTS = BUILD / "examples/knights.so"


def count(name, *arguments):
    return int(answer("count", EXAMPLES / name, *arguments))


def test_subset_sum():
    assert count("subset_sum.lua", 15, 8, 6, 7, 5, 3, 10, 9) == 4
    run("solve", EXAMPLES / "subset_sum.lua", 15, 11, 6, 5, 1, 7, 13, 12, status=1)


@pytest.mark.parametrize("budget", [("--threads", 1), ("--threads", 5), ("--memory", "1200K")])
def test_remembered_subproblems_are_exact_past_64_bits(budget):
    numbers = random.Random(5).choices(range(1, 9), k=110)
    ways = [1] + [0] * 250
    for number in numbers:
        ways = [old + (ways[at - number] if at >= number else 0) for at, old in enumerate(ways)]
    assert count("subset_sum.lua", 250, *numbers, *budget) == ways[250] > 2**64


def test_segmentation(tmp_path):
    splits = answer("list", EXAMPLES / "segment.lua").splitlines()
    assert "BOTH EARTH AND SATURN SPIN" in splits
    assert len(set(splits)) == len(splits) == count("segment.lua")
    (tmp_path / "words").write_bytes(b"\xef\xbb\xbfa\r\naa")
    assert count("segment.lua", "a" * 100, tmp_path / "words") == 573147844013817084101  # F(101)


def test_the_longest_increasing_subsequence():
    assert json.loads(answer("solve", EXAMPLES / "increasing.lua", "--json"))["cost"] == 6
    numbers = random.Random(1).choices(range(100), k=45)
    longest = []
    for number in numbers:
        longest.append(1 + max((n for n, x in zip(longest, numbers) if x < number), default=0))
    for threads in (1, 4):
        places = answer("solve", EXAMPLES / "increasing.lua", *numbers, "--threads", threads)
        chosen = [numbers[int(place) - 1] for place in places.split()]
        assert (len(chosen), chosen) == (max(longest), sorted(set(chosen)))


def test_toroidal_queens():
    known = [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88]  # OEIS A051906
    assert [count("toroidal.lua", n) for n in range(1, 12)] == known


@pytest.mark.parametrize(
    "level",
    ["BCCCAAD BCCCCAD CCCCCDD CCCCCDD EEECCDD EEEFFDD EEEFGGD", "AAAA BBBB CCCC DDDD", "AB AB"],
)
def test_a_level_of_coloured_regions_is_unique_or_not(level):
    rows = level.split()
    solutions = sum(
        len({row[column] for row, column in zip(rows, columns)}) == len(rows)
        and all(abs(a - b) > 1 for a, b in zip(columns, columns[1:]))
        for columns in permutations(range(len(rows)))
    )
    assert count("regions.lua", *rows, "--limit", 2) == min(solutions, 2)


def test_a_level_whose_last_rows_decide_it():
    rows = [letter * 12 for letter in "ABCDEFGHIJ"] + ["K" + "J" * 11, "JJL" + "J" * 9]
    found = json.loads(answer("count", EXAMPLES / "regions.lua", *rows, "--limit", 2, "--json"))
    assert found["count"] == "2" and int(found["nodes"]) < 10000


def test_nim_is_lost_exactly_when_the_xor_is_zero():
    rows = [line.split() for line in answer("list", EXAMPLES / "nim.lua", 3, 5, 40).splitlines()]
    assert len(rows) == 4 * 6 * 41
    for position, value, _ in rows:
        assert value == ("win" if reduce(xor, map(int, position.split(","))) else "loss")
    batch = answer("solve", EXAMPLES / "nim.lua", "--positions", "-", stdin="1,2,3\n2,0 note\n")
    assert batch == "1,2,3 loss 6\n2,0 win 1\n"


def test_mu_torere():
    game = EXAMPLES / "mu_torere.lua"
    assert answer("solve", game).startswith("draw - ")
    assert count("mu_torere.lua") == 1180
    values = Counter(line.split()[1] for line in answer("list", game).splitlines())
    assert values == {"win": 208, "loss": 128, "draw": 844}


def tours(width, height):
    def extend(path, left):
        x, y = path
        onward = [to for to in left if abs((to[0] - x) * (to[1] - y)) == 2]
        return sum(extend(to, left - {to}) for to in onward) if left else 1

    squares = {(x, y) for x in range(width) for y in range(height)}
    return sum(extend(square, squares - {square}) for square in squares)


@pytest.mark.parametrize("board", [(1, 1), (3, 3), (4, 3), (5, 4), (7, 3)])
def test_knights_tours_as_a_plugin_and_linked_in(board):
    expected = tours(*board)
    assert answer("count", KNIGHTS, *board) == f"{expected}\n"
    assert tool(BUILD / "examples/count-tours", *board) == f"{expected} tours\n"


@pytest.mark.parametrize(
    "subject",
    [
        *[(EXAMPLES / f"{name}.lua",) for name in ("subset_sum", "segment", "regions")],
        (EXAMPLES / "lcs.lua", "ABCBD", "BDCAB"),
        (EXAMPLES / "jugs.lua", 1, 2, 3),
        (EXAMPLES / "toroidal.lua", 5),
        (KNIGHTS, 4, 3),
    ],
    ids=lambda subject: subject[0].name,
)
def test_every_verb_agrees_on_a_problem(subject):
    listed = answer("list", *subject, "--threads", 1).splitlines()
    events = trace(*subject)
    assert [" ".join(event["choices"]) for event in events if "choices" in event] == listed
    assert int(answer("count", *subject)) == len(listed)
    assert answer("solve", *subject).rstrip("\n") in listed
    assert answer("solve", *subject, "--show").strip()
    nodes = 1 + sum(event.get("legal", False) for event in events)
    assert len(svg_nodes(answer("tree", *subject, "--format", "svg"))) == nodes
    guess = json.loads(answer("estimate", *subject, "--json", "--seed", 1, "--probes", 3000))
    assert abs(guess["nodes"] - nodes) <= 5 * guess["nodes_error"] + 1e-6


def test_a_deep_memo_fits_on_many_threads_where_it_fits_on_one(tmp_path):
    (tmp_path / "words").write_text("a aa aaa")
    arguments = ("segment.lua", "a" * 1500, tmp_path / "words", "--memory", "6M")
    assert count(*arguments, "--threads", 12) == count(*arguments, "--threads", 1)


def polyomino(*options, pictures):
    return subprocess.run(
        [BUILD / "examples/polyomino", *options],
        input="\n\n".join(picture.replace("/", "\n") for picture in pictures),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def squares_of(picture):
    rows = enumerate(picture.split("/"))
    return {(y, x) for y, row in rows for x, mark in enumerate(row) if mark != "."}


def placements(board, piece, flips):
    found = set()
    for turn in range(8 if flips else 4):
        piece = {(y, -x) for y, x in piece} if turn == 4 else {(x, -y) for y, x in piece}
        top, left = min(piece)
        found |= {frozenset((y - top + a, x - left + b) for y, x in piece) for a, b in board}
    return [placed for placed in found if placed <= board]


def packings(board, pieces, flips, gaps):
    """The different sets of placements. Without gaps, pieces may be left over."""
    found = {frozenset()}
    for piece in pieces:
        ways = placements(board, piece, flips)
        more = {old | {new} for old in found for new in ways if all(map(new.isdisjoint, old))}
        found = more if gaps else found | more
    return sum(gaps or sum(map(len, packing)) == len(board) for packing in found)


@pytest.mark.parametrize("options", ["", "--no-flips", "--gaps", "--gaps --no-flips"])
def test_polyominoes_agree_with_a_brute_force(options):
    shapes = ["m", "dd", "v./vv", "L./L./LL", ".J/.J/JJ", ".SS/SS.", "ZZ./.ZZ", "TTT/.T."]
    boards = ["###/###/###", "####/####", "####/##.#/####", ".###/####/##.."]
    chance, counts = random.Random(3), []
    for _ in range(25):
        board = chance.choice(boards)
        pieces = chance.choices(shapes, k=chance.randint(2, 3) if "--gaps" in options else 6)
        rules = {"flips": "--no-flips" not in options, "gaps": "--gaps" in options}
        counts.append(packings(squares_of(board), map(squares_of, pieces), **rules))
        done = polyomino(*options.split(), pictures=[board, *pieces])
        assert (done.returncode, int(done.stdout.split()[-1])) == (not counts[-1], counts[-1])
    assert sum(map(bool, counts)) >= 10


def test_a_piece_that_may_not_be_flipped_differs_from_its_mirror_image():
    pictures = ["##/##/##/##", "L./L./LL", ".J/.J/JJ"]
    assert polyomino(pictures=pictures).stdout.endswith(": 2\n")
    assert polyomino("--no-flips", pictures=pictures).stdout.endswith(": 0\n")


def test_a_free_square_is_drawn_as_a_dot():
    pictures = ["###/###/###", "L./L./LL", "OO/OO"]
    assert Counter(polyomino("--gaps", pictures=pictures).stdout.split())["."] == 1
    assert "--gaps" in polyomino(pictures=pictures).stderr
    done = polyomino("--flips", pictures=pictures)
    assert (done.returncode, done.stdout, done.stderr[:6]) == (2, "", "usage:")


@pytest.mark.plain_build
def test_the_one_sided_pentominoes_fill_3_by_30_in_46_ways():
    _, *pieces = (EXAMPLES / "pentominoes.txt").read_text().split("\n\n")
    chiral = [piece for piece in pieces if set(piece) & set("FLNPYZ")]
    mirrored = ["/".join(row[::-1].lower() for row in piece.split()) for piece in chiral]
    done = polyomino("--no-flips", pictures=["/".join(["#" * 30] * 3), *pieces, *mirrored])
    assert done.stdout.endswith(f": {4 * 46}\n")
