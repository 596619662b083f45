"""Public sets, which run when BACKTRACK_TEST_DATA names their folder (docs/development.md)."""

import csv
import os
from pathlib import Path

import pytest
from pons import expected_line
from support import answer, run

DATA = Path(os.environ.get("BACKTRACK_TEST_DATA", ""))
pytestmark = [
    pytest.mark.plain_build,
    pytest.mark.skipif("BACKTRACK_TEST_DATA" not in os.environ, reason="needs BACKTRACK_TEST_DATA"),
]


def table(name):
    with open(DATA / name, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def sequence(name, largest):
    rows = [row for row in table("queens-reference.tsv") if row["sequence"] == name]
    values = {int(row["n"]): row["value"] for row in rows if int(row["n"]) <= largest}
    assert largest in values
    return values.items()


@pytest.mark.parametrize(("name", "options"), [("A000170", []), ("A002562", ["--unique"])])
def test_counts(name, options):
    for size, value in sequence(name, 19):
        assert answer("count", "queens", size, *options) == value + "\n"


def test_first_solutions():
    for size, value in sequence("A141843", 33):
        none = value.startswith("0")
        printed = answer("list", "queens", size, "--limit", 1, status=int(none))
        assert printed.split() == ([] if none else value.split(","))


def test_csplib_answers():
    tried = 0
    for row in table("csplib/answers.tsv"):
        path = DATA / "csplib" / row["file"]
        options = [] if row["diagonals_used"] == "-" else ["--diagonals", row["diagonals_used"]]
        solvable = row["answer"] == "sat"
        run("solve", "queens", path, *options, status=int(not solvable))
        assert answer("count", "queens", path, *options, "--limit", 1) == f"{solvable:d}\n"
        tried += 1
    assert tried == 340


def test_the_sugar_sample():
    path = DATA / "sugar5-sample.txt"
    assert answer("solve", "sugar", 5, "--positions", path) == path.read_text()


def test_the_sugar_game_in_the_book_replays():
    positions = (DATA / "sugar-book-game.txt").read_text().split()
    for position, following in zip(positions, positions[1:]):
        mine, theirs = (text.split("/")[position[-1] == "V"] for text in (position, following))
        moved = [lane for lane in range(3) if mine.split(",")[lane] != theirs.split(",")[lane]]
        move = moved[0] + 1 if moved else "pass"
        played = answer("play", "sugar", 3, "--position", position, stdin=f"{move}")
        assert "Illegal" not in played
        drawn = answer("solve", "sugar", 3, "--position", following, "--show").splitlines()
        assert "\n".join(drawn[:-1]) in played
    assert "Vera wins" in answer("solve", "sugar", 3, "--position", positions[-1], "--show")


@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1"])
def test_connect_four_scores(name):
    path = DATA / "connect4" / name
    expected = [expected_line(line) for line in path.read_text().splitlines()]
    assert answer("solve", "connect4", "--positions", path).splitlines() == expected
