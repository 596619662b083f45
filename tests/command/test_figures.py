"""Figures in SVG: the answer of `solve`, and trees that are too wide for one band."""

import json
from xml.etree import ElementTree

import pytest
from support import EXAMPLES, HOSTILE, answer, run, svg_nodes, svg_text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["queens", 8], "queens 8"),
        (["cover", EXAMPLES / "rota.dlx"], "mon bob"),
        (["tictactoe", "--position", "xx./oo./.../x"], "A best move is"),
        ([EXAMPLES / "knapsack.lua", 10, "5:10", "4:40", "6:30"], ": - 2 3; cost 70"),
    ],
)
def test_solve_draws_its_answer(tmp_path, words, expected):
    run("solve", *words, "--output", tmp_path / "a.svg")
    assert expected in " ".join(svg_text((tmp_path / "a.svg").read_text()))


def test_the_queens_of_a_figure_are_the_solution():
    columns = [int(column) for column in answer("solve", "queens", 8).split()]
    figure = ElementTree.fromstring(answer("solve", "queens", 8, "--format", "svg"))
    assert [int(use.get("x")) // 10 + 1 for use in figure.findall("{*}g/{*}use")] == columns


def test_a_figure_says_that_there_is_no_solution():
    assert "no solution" in svg_text(run("solve", "queens", 3, "--format", "svg", status=1).stdout)


def test_a_name_stays_text(tmp_path):
    name = "".join(letter for letter in HOSTILE if letter not in " |:")
    (tmp_path / "i.dlx").write_text(f"{name}\n{name}\n")
    assert f"1: {name}" in svg_text(answer("solve", "cover", tmp_path / "i.dlx", "--format", "svg"))


def count_nodes(node):
    return 1 + sum(map(count_nodes, node["children"]))


@pytest.mark.parametrize(
    "words", ["queens 6", "queens 7", "queens 5 --rejected", "tictactoe --depth 3", "queens 8"]
)
def test_a_wide_tree_has_the_shape_of_a_slide(words):
    nodes = count_nodes(json.loads(answer("tree", *words.split(), "--json")))
    figure = answer("tree", *words.split(), "--format", "svg")
    width, height = (float(ElementTree.fromstring(figure).get(key)) for key in ("width", "height"))
    placed = svg_nodes(figure)
    assert len(placed) == nodes
    assert len({(x, y) for x, y, _ in placed}) == len(placed)
    assert all(0 < x < width and 0 < y < height for x, y, _ in placed)
    assert 0.8 < width / height < 4
    assert nodes > 1000 or 12 * min(1920 / width, 1080 / height) >= 6.5
