"""trace and tree."""

import json
import os
import random
import shutil
from collections import Counter
from itertools import islice
from xml.etree import ElementTree

import pytest
from support import HOSTILE, answer, refusal, run, start, svg_nodes, svg_text, tool, trace

pytestmark = pytest.mark.not_for_tsan


def classroom(n, given=None, blocked=()):
    """The events of the stack algorithm, each with the rows that attack an illegal try."""
    given = given or {}

    def extend(queens):
        row = len(queens) + 1
        if row > n:
            yield ("solution", n, None, None, n), set()
            return
        placed = {**given, **dict(enumerate(queens, 1))}
        for column in range(1, n + 1):
            attackers = {
                r
                for r, c in placed.items()
                if (r, c) != (row, column) and (r == row or abs(c - column) in (0, abs(r - row)))
            }
            legal = not attackers and (row, column) not in blocked
            event = "shift" if column > 1 else "push"
            yield (event, row, str(column), legal, row - 1 + legal), attackers
            if legal:
                yield from extend([*queens, column])
        yield ("pop", row, None, None, row - 1), set()

    return [*extend([]), (("end", 0, None, None, 0), set())]


def assert_classroom(events, expected):
    keys = ("event", "depth", "choice", "legal", "filled")
    assert [tuple(map(event.get, keys)) for event in events] == [step for step, _ in expected]
    for event, (_, attackers) in zip(events, expected):
        assert event.get("conflict") in (attackers or {None})


@pytest.mark.parametrize("n", range(9))
def test_a_trace_is_the_classroom_algorithm(n):
    assert_classroom(trace("queens", n), classroom(n))


@pytest.mark.parametrize(("n", "tries", "nodes"), [(4, 60, 17), (8, 15720, 2057)])
def test_the_textbook_counts(n, tries, nodes):
    assert sum("legal" in event for event in trace("queens", n)) == tries
    assert len(answer("tree", "queens", n).splitlines()) == nodes
    assert len(list(walk(tree("queens", n)))) == nodes
    assert len(list(walk(tree("queens", n, "--rejected")))) == tries + 1
    assert len(svg_nodes(answer("tree", "queens", n, "--format", "svg"))) == nodes


@pytest.mark.parametrize("seed", range(8))
def test_a_trace_of_a_board_with_a_given_queen_and_blocked_squares(seed):
    queen, *blocked = random.Random(seed).sample(
        [(r, c) for r in range(1, 7) for c in range(1, 7)], 5
    )
    marks = {queen: "Q", **dict.fromkeys(blocked, "#")}
    grid = "".join(
        " ".join(marks.get((r, c), ".") for c in range(1, 7)) + "\n" for r in range(1, 7)
    )
    assert_classroom(trace("queens", "-", stdin=grid), classroom(6, dict([queen]), blocked))


def test_a_trace_that_stops_early_says_so():
    *_, solution, end = trace("queens", 8, "--limit", 1, "--base", 0)
    assert solution["choices"] == list("04752613")
    assert (end["event"], end["complete"]) == ("end", False)
    cut = run("trace", "queens", 30, "--time-limit", 0.05, status=3).stdout.splitlines()
    assert all(json.loads(line)["event"] != "end" for line in cut[-1:])


def values(*game):
    rows = (line.split() for line in answer("list", *game).splitlines())
    return {
        position: (value, None if plies == "-" else int(plies)) for position, value, plies in rows
    }


@pytest.mark.parametrize("each_move", [[], ["--each-move"]])
@pytest.mark.parametrize("game", ["sugar 2", "tictactoe 3x2 3", "dodgem 2"])
def test_a_game_trace_labels_each_position_rightly(game, each_move):
    known = values(*game.split())
    events = trace(*game.split(), *each_move)
    labels = [event for event in events if event["event"] == "value"]
    assert len(labels) == 1 + sum("choice" in event for event in events)
    assert labels[-1]["depth"] == 0 and events[-1]["value"] == labels[-1]["value"]
    for label in labels:
        value, plies = known[label["position"]]
        assert (label["value"], label.get("plies", plies)) == (value, plies)


def test_a_draw_that_rests_on_a_repetition_is_no_value():
    known = values("dodgem", 3)
    with start("trace", "dodgem", 3) as process:
        events = [json.loads(line) for line in islice(process.stdout, 20000)]
        process.kill()
    labels = [event for event in events if event["event"] == "value"]
    assert any(label.get("repeats") for label in labels)
    for label in labels:
        assert label["value"] == (None if "repeats" in label else known[label["position"]][0])


def tree(*arguments):
    return json.loads(answer("tree", *arguments, "--json"))


def walk(node, path=()):
    yield path, node
    for child in node["children"]:
        yield from walk(child, (*path, child["choice"]))


def test_the_levels_and_solutions_of_a_tree():
    nodes = list(walk(tree("queens", 8)))
    levels = Counter(len(path) for path, _ in nodes)
    assert list(levels.values()) == [1, 8, 42, 140, 344, 568, 550, 312, 92]  # OEIS A319284
    found = [" ".join(path) for path, node in nodes if node.get("solution")]
    assert found == answer("list", "queens", 8).splitlines()
    shallow = list(walk(tree("queens", 8, "--depth", 2)))
    assert [path for path, _ in shallow] == [path for path, _ in nodes if len(path) <= 2]
    assert all(node.get("cut", False) == (len(path) == 2) for path, node in shallow)
    assert tree("queens", 8, "--depth", 0) == {"cut": True, "children": []}


@pytest.mark.parametrize(
    ("game", "depth", "count"),
    [("sugar 3", 2, 13), ("tictactoe", 3, 1 + 9 + 72 + 504), ("dodgem 3", 6, None)],
)
def test_a_cut_game_tree_has_the_true_values(game, depth, count):
    known = values(*game.split())
    nodes = [node for _, node in walk(tree(*game.split(), "--depth", depth))]
    assert len(nodes) == count if count else any(node.get("repeats") for node in nodes)
    for node in nodes:
        assert (node["value"], node.get("plies")) == known[node["position"]]


def test_a_figure_tells_good_from_bad_without_colour():
    figure = answer("tree", "sugar", 3, "--depth", 2, "--format", "svg")
    expected = [node["value"] for _, node in walk(tree("sugar", 3, "--depth", 2))]
    for (_, _, element), value in zip(svg_nodes(figure), expected):
        word = {"win": "good", "loss": "bad"}[value]
        assert element[-1].text.split()[0] == word
        assert f"#badge-{word}" in ElementTree.tostring(element, "unicode")


@pytest.mark.parametrize(
    ("subject", "cure"),
    [
        ("queens 30", "--depth 3 gives 20607 nodes"),
        ("queens 10 --format svg", "--depth 6 gives 13315 nodes"),
        ("connect4", "--depth 6 gives 137257 nodes"),
        ("dodgem 4", "--depth"),
    ],
)
def test_a_huge_tree_is_refused_with_a_depth_that_fits(subject, cure):
    assert cure in refusal("tree", *subject.split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tree queens 4 --output t.png", "text, json, dot or svg"),
        ("tree queens 4 --depth -1", "whole number"),
        ("tree queens 4 --json --format dot", "not both"),
        ("tree queens 200 --depth 1 --output t.svg", "at most 128"),
        ("tree sugar 2 --rejected", "does not apply"),
        ("count queens 4 --output t.svg", "text, json or csv"),
        ("trace queens 4 --output t.csv", "it writes json"),
        ("watch queens 4", "--output page.html"),
        ("watch queens 4 --output t.txt", "page.html"),
        ("watch queens 200 --output t.html", "at most 128"),
    ],
)
def test_a_refusal_leaves_no_file(line, message, tmp_path):
    assert message in refusal(*line.split(), cwd=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    "line", ["trace queens 30", "tree queens 8", "watch queens 4 --format html"]
)
def test_a_failed_write_is_reported(line):
    assert "No space left" in refusal(*line.split(), "--output", "/dev/full")


def test_a_name_stays_text_in_svg_and_dot(tmp_path):
    name = HOSTILE.replace("/", "")
    (tmp_path / name).write_text(". . . .\n" * 4)
    for file in ("t.svg", "t.gv"):
        run("tree", "queens", name, "--output", file, cwd=tmp_path)
    assert f"queens {name}: 17 nodes and 2 solutions" in svg_text((tmp_path / "t.svg").read_text())
    if not shutil.which("dot"):
        pytest.skip("needs Graphviz")
    drawn = tool("dot", "-Tsvg", tmp_path / "t.gv")
    assert f"queens {name}" in svg_text(drawn)
    assert (drawn.count('class="node"'), drawn.count('class="edge"')) == (17, 16)
