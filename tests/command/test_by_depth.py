"""`count --by-depth` on problems."""

import json

import pytest
from support import EXAMPLES, answer, refusal, run, trace

# The profile of eight queens, from section 7.2.2 of The Art of Computer Programming.
PROFILE = [1, 8, 42, 140, 344, 568, 550, 312, 92]


def table(*arguments):
    lines = answer("count", *arguments, "--by-depth").splitlines()
    return [tuple(map(int, line.split())) for line in lines]


@pytest.mark.parametrize("threads", [1, 4])
def test_the_published_profile_of_queens(threads):
    rows = [(depth, nodes, 92 * (depth == 8)) for depth, nodes in enumerate(PROFILE)]
    assert table("queens", 8, "--threads", threads) == rows
    assert table("queens", 8, "--depth", 3, "--threads", threads) == rows[:4]
    assert table("queens", 8, "--depth", 0) == rows[:1]
    assert sum(row[1] for row in table("queens", 11, "--threads", threads)) == 166926


@pytest.mark.parametrize(
    "subject",
    [
        ("queens", 6, "--start", ".,4"),
        ("cover", EXAMPLES / "rota.dlx"),
        (EXAMPLES / "subset_sum.lua",),
        (EXAMPLES / "jugs.lua", 1, 2, 3),
        (EXAMPLES / "lcs.lua", "ABCBD", "BDCAB"),
    ],
    ids=lambda subject: str(subject[0]).split("/")[-1],
)
def test_it_is_the_tree_that_is_traced(subject):
    events = trace(*subject)
    entered = [0] + [event["depth"] for event in events if event.get("legal")]
    solved = [len(event["choices"]) for event in events if "choices" in event]
    assert table(*subject, "--threads", 3) == [
        (depth, entered.count(depth), solved.count(depth)) for depth in range(max(entered) + 1)
    ]


def test_an_endless_tree_needs_a_depth():
    slide = (EXAMPLES / "slide.lua", "--by-depth")
    assert len(answer("count", *slide, "--depth", 6).splitlines()) == 7
    assert run("count", *slide, "--time-limit", 0.2, status=3).stdout == ""


def test_the_formats_and_the_refusals():
    assert json.loads(answer("count", "queens", 1, "--by-depth", "--json").splitlines()[1]) == {
        "depth": 1,
        "nodes": "1",
        "solutions": "1",
    }
    assert answer("count", "queens", 1, "--by-depth", "--format", "csv") == "0,1,0\n1,1,1\n"
    for other in ("--unique",), ("--shard", "0/2"), ("--limit", 1):
        assert "--by-depth" in refusal("count", "queens", 6, "--by-depth", *other)
    assert "--by-depth" in refusal("count", "queens", 6, "--depth", 2)
