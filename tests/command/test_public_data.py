"""Public sets, which run when BACKTRACK_TEST_DATA names their folder (docs/development.md)."""

import csv
import os
from pathlib import Path

import pytest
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
        if not path.name.startswith(("block-10-", "diag-10-", "blockedqueens.28.")):
            continue
        options = [] if row["diagonals_used"] == "-" else ["--diagonals", row["diagonals_used"]]
        solvable = row["answer"] == "sat"
        run("solve", "queens", path, *options, status=int(not solvable))
        assert (answer("count", "queens", path, *options) != "0\n") == solvable
        tried += 1
    assert tried > 10
