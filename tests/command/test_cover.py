"""Exact cover: its files, its verbs, and instances with published counts."""

import json
import math
import signal
import subprocess

import pytest
from make_cover import INSTANCES, Problem, dominoes, queens, regular_graphs, render, skolem
from support import BUILD, EXAMPLES, HOSTILE, answer, refusal, run, start, svg_text, tool, trace

# The first example of Knuth's "Dancing links".
KNUTH = "a b c d e f g\nc e f\na d g\nb c f\na d\nb g\nd e g\n"


def cover(verb, text, *options):
    return answer(verb, "cover", "-", *options, stdin=text)


def count(problem, *options):
    return int(cover("count", render("test", problem), *options))


@pytest.mark.parametrize(
    ("text", "solutions"),
    [
        (KNUTH, ["1 4 5"]),
        ("  | a note\n\na | s\n | more\n\t a\ts ", ["1"]),
        ("a\na\na\n", ["1", "2"]),
        (":2|a\na\na\na\n", ["", "1", "2", "3", "1 2", "1 3", "2 3"]),
        ("2|a\na\na\na\n", ["1 2", "1 3", "2 3"]),
        ("2:99999999999999999999999|a\na\na\n", ["1 2"]),
        ("2:|a\na\na\na\n", ["1 2", "1 3", "2 3", "1 2 3"]),
        ("0|a b\na b\nb\n", ["2"]),
        ("0:1|a |\n", [""]),
        ("a b | s\na s:x\nb s:x\nb s:xx\nb s\nb\n", ["1 2", "1 5"]),
        ("a b | s\na s\nb s\nb\n", ["1 3"]),
        ("\ufeffé 名 | ♛\r\né ♛:très:rouge\r\n名\u00a0♛:très:rouge", ["1 2"]),
        (f"{'n' * 5000} {'n' * 5001}\n{'n' * 5001}\n{'n' * 5000}\n", ["1 2"]),
    ],
    ids=range(13),
)
def test_the_format(text, solutions):
    assert sorted(cover("list", text).splitlines()) == sorted(solutions)
    assert cover("count", text) == f"{len(solutions)}\n"
    assert cover("solve", text).rstrip("\n") in solutions
    found = [
        sorted(map(int, e["choices"])) for e in trace("cover", "-", stdin=text) if "choices" in e
    ]
    assert sorted(" ".join(map(str, options)) for options in found) == sorted(solutions)


FORMS = {
    "slashes": "// two ways\na b c\na b\nc // alone\na\nb c\n",
    "slashes on the items": "a b c // the days\na b\nc\na\nb c\n",
    "slashes above, as items": "// a b c\na b c\na b\nc\na\nb c\n",
    "hashes": "# two ways\na b c # the days\n#more\na b\nc\na\nb c\n",
    "continued": "a b \\\nc\na b\nc\na\nb \\\n c\n",
    "joined bar": "a b c |s t\na b s\nc t\na\nb c\n",
    "bar joined on both sides": "a b c|s\na b s\nc\na\nb c\n",
    "bracket bounds": "a[1:1] b c[1:1]\na b\nc\na\nb c\n",
    "angles": "< a b c >\n[ s ]\na b s:1;\nc s:1; a;\nb\nc;\n",
    "angles alone": "<a b c> a b; c; a; b c;",
    "commas": "a,b,c\r\na,b,\r\nc,,\r\na,,\r\nb,c,\r\n",
    "names with spaces": 'Mon am; "Mon, pm"; Tue\nMon am;"Mon, pm"\nTue\nMon am\n"Mon, pm";Tue\n',
    "commas in options": "a, b c\na, b\nc\na\nb c\n",
    "matrix": "1,1,0\n0,0,1\n1,0,0\n0,1,1\n",
    "hash words": "a b c #days\na b # one\nc\na\nb c\n",
    "continued by the bar": "a b c \\\n| s\na b s\nc\na\nb c\n",
    "matrix with empty cells": "1,1,\n,,1\n1,,\n,1,1\n",
    "matrix with padding": ",,,\n1,1,0,\n0,0,1,\n1,0,0,\n0,1,1,\n",
    "matrix on one line": "A = [[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]]",
    "matrix of MATLAB": "[1 1 0; 0 0 1\n1 0 0; 0 1 1];",
    "matrix of numpy": "array([[1, 1, 0],\n [0, 0, 1],\n [1, 0, 0],\n [0, 1, 1]])",
    "matrix of JSON": json.dumps([[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]], indent=1),
    "matrix of R": '"","a","b","c"\n"1",1,1,0\n"2",0,0,1\n"3",1,0,0\n"4",0,1,1\n',
    "matrix with labels": "name,a,b,c\nA,1,1,\nB,,,1\nC,1,,\nD,,1,1\n",
    "matrix of ten columns": "10\n1 1 1 1 1 1 1 1 1 0\n0 0 0 0 0 0 0 0 0 1\n"
    "1000000000\n0111111111\n",
    "matrix of runs": "110\n001\n100\n011\n",
    "matrix of lists": "[[1., 1., 0.],\n [0., 0., 1.],\n [1., 0., 0.],\n [0., 1., 1.]]\n",
    "matrix with its size": "4 3\n1 1 0\n0 0 1\n1 0 0\n0 1 1\n",
    "matrix with names": "a\tb\tc\n1\t1\t0\n0\t0\t1\n1\t0\t0\n0\t1\t1\n",
    "data frame": ",a,b,c\n0,1,1,0\n1,0,0,1\n2,1,0,0\n3,0,1,1\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_other_forms_from_a_pipe_and_from_a_file(text, tmp_path):
    (tmp_path / "c.txt").write_text(text, encoding="utf-16")
    for listed in cover("list", text), answer("list", "cover", tmp_path / "c.txt"):
        assert sorted(listed.splitlines()) == ["1 2", "3 4"]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("a // b\na //\nb\na b\n", 1),
        ("a # b\na\nb\n", 0),
        ("1,0 0,1\n1,0\n0,1\n1,0 0,1\n", 2),
        ("1 0\n0 1\n", 1),
        ("< a >\n< a\n>\n", 1),
        ("a \\\na \\\n\\\na\n", 2),
        ("x[1] #1 // note\nx[1]\n#1\n", 1),
        ("a[1:2] b\na\na b\nb\n", 3),
    ],
)
def test_a_name_may_look_like_the_mark_of_another_form(text, total):
    assert cover("count", text) == f"{total}\n"


def test_an_empty_row_of_a_matrix_keeps_its_number():
    listed = cover("list", "3\n1 1 0\n0 0 0\n0 0 1\n1 0 0\n0 1 1\n")
    assert sorted(listed.splitlines()) == ["1 3", "4 5"]


@pytest.mark.parametrize("threads", [1, 3])
def test_one_item_with_very_many_options_and_colours(threads):
    listed = cover("list", "a\n" * 50001, "--threads", threads)
    assert sorted(map(int, listed.split())) == list(range(1, 50001))
    text = "a b | s\n" + "".join(f"a s:{i}\nb s:{i // 2}\n" for i in range(9000)) + "b\n"
    assert cover("count", text, "--threads", threads) == "18000\n"


def test_an_option_without_a_primary_item_keeps_its_number():
    done = run("list", "cover", "-", stdin="a | s\ns\n| note\na\n")
    assert done.stdout == "2\n"
    assert "<stdin>:2: warning: option 1 has no primary item" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: there are no items"),
        ("| only\n| notes\n", ":2: there are no items"),
        ("a b\na\nb c\n", ":3: there is no item 'c'; correct it, or add it to the items on line 1"),
        ("\na b a\n", ":2: the item 'a' is listed twice"),
        ("a b a\na b\n", ":1: the item 'a' is listed twice"),
        ("// note\na b\na\nc\n", ":4: there is no item 'c'"),
        ("a b // c\na\nb c\n", ":3: there is no item 'c'"),
        ("a,b\na\nb,c\n", ":3: there is no item 'c'"),
        ("1 1 0\n0 1\n", ":2: this row has 2 cells"),
        ("1 1 0\n0 2 1\n", ":2: '2' is no cell"),
        ("a,b\n#REF!,1\n1,0\n", "first column"),
        ("a,b,c\n1,NaN,0\n", ":2: 'NaN' is no cell"),
        ("a,b,c\nNaN,1,0\n0,0,1\n", ":3: the first column has words"),
        ("1,0,NA\n0,1,1\n1,1,1\n", ":1: 'NA' is no cell"),
        ("My matrix\n1 1 0\n1 0 1\n", ":2: this row has 3 cells"),
        ("1,1,\n,1,\n", "last cell of every row"),
        ("7 3\n1 1 0\n0 0 1\n", "not the size above it"),
        ("< a b >\na;\nb\n", "end each option with ;"),
        ("a \\\nb\na\nb \\\n", "cut short"),
        ("a | a\n", ":1: the item 'a' is listed twice"),
        ("a | s\na s:1 s:1\n", ":2: the option has the item 's' twice"),
        ("3:2|a\n", ":1: the bounds of 'a' are reversed; write the lower first, as in 2:3|a"),
        *[(f"{item}\n", "is no item") for item in ("-1|a", "2|", "1:2:3|a")],
        ("a:red\n", "colours belong in the options"),
        ("a | 2|s\n", "cannot have bounds"),
        ("a | s | t\n", "a second lone |"),
        ("a\na:red\n", ":2: the item 'a' is primary"),
        ("a | s\na s:\n", ":2: the colour of 's' is missing"),
        ("a\na | why\n", ":2: a | in an option comes before its cost"),
    ],
)
def test_a_faulty_file(text, message):
    assert message in refusal("count", "cover", "-", stdin=text)


@pytest.mark.parametrize("verb", ["solve", "list", "count"])
def test_an_item_in_no_option_is_named(verb):
    done = run(verb, "cover", "-", stdin="a lonely\na\n", status=int(verb != "count"))
    assert "the item 'lonely' is in no option" in done.stderr


def test_the_outputs():
    assert cover("solve", KNUTH, "--show") == "1: c e f\n4: a d\n5: b g\n"
    assert cover("solve", KNUTH, "--json").startswith('{"solution": [1, 4, 5], "nodes": "')
    assert json.loads(cover("solve", ":1|a\n", "--json"))["solution"] == []
    assert cover("list", KNUTH, "--format", "csv") == "1,4,5\n"
    colour = HOSTILE.replace(" ", "")
    assert colour in svg_text(cover("tree", f"a | s\na s:{colour}\n", "--format", "svg"))
    assert "does not apply" in refusal("count", "cover", "-", "--unique", stdin=KNUTH)


@pytest.mark.plain_build
@pytest.mark.parametrize("name", INSTANCES)
def test_the_benchmarks_instances(name):
    assert count(INSTANCES[name].build(), "--threads", 3) == INSTANCES[name].solutions


@pytest.mark.parametrize("budget", [("--threads", 1), ("--threads", 6), ("--memory", "12M")])
def test_published_counts(budget):
    assert count(dominoes(12, 12), *budget) == 53060477521960000  # OEIS A004003
    assert count(regular_graphs(9, 4), *budget) == 1024380  # OEIS A005815
    assert count(skolem(9), *budget) == 2656  # OEIS A004075
    assert count(queens(11), *budget) == 2680


def test_counts_outgrow_64_bits():
    assert count(dominoes(14, 14)) == 112202208776036178000000
    assert count(Problem([":200|a"], [], [["a"]] * 200)) == 2**200
    assert count(Problem(["60|a"], [], [["a"]] * 130)) == math.comb(130, 60)
    assert (
        count(Problem([f"i{i}" for i in range(900)], [], [[f"i{i // 3}"] for i in range(2700)]))
        == 3**900
    )


def strip(length):
    """Squares and dominoes in a row."""
    items = [f"i{i}" for i in range(length)]
    return Problem(
        items, [], [items[i : i + k] for i in range(length) for k in (1, 2) if i + k <= length]
    )


def test_a_long_strip_is_remembered():
    ways = [1, 1]
    while len(ways) <= 6000:
        ways.append(ways[-1] + ways[-2])
    assert count(strip(6000), "--threads", 3) == ways[6000]


def test_any_depth():
    chosen = cover("solve", render("deep", strip(200000))).split()
    assert sum(2 - int(number) % 2 for number in chosen) == 200000


def test_any_width():
    wide = Problem(["a", "b"], [], [["a", "b"]] * 150000)
    assert count(wide) == 150000
    assert (
        json.loads(cover("estimate", render("wide", wide), "--json", "--probes", 3))["solutions"]
        == 150000
    )
    assert count(Problem(["150000|a"], [], [["a"]] * 150000)) == 1


def test_a_board_without_two_corners_has_no_tiling():
    board = dominoes(12, 12)
    corners = {board.primary[0], board.primary[-1]}
    cut = Problem(board.primary[1:-1], [], [o for o in board.options if not corners & set(o)])
    run("solve", "cover", "-", stdin=render("cut", cut), status=1)


def test_limits_and_budgets():
    endless = render("endless", queens(26))
    some = json.loads(cover("count", endless, "--limit", 3, "--json"))
    assert (some["count"], some["complete"]) == ("3", False) and int(some["nodes"]) > 26
    assert len(cover("list", endless, "--limit", 50, "--threads", 4).splitlines()) == 50
    assert cover("count", render("many", dominoes(12, 12)), "--limit", 10**15) == f"{10**15}\n"
    for budget in (("--time-limit", 0.2), ("--memory", "20K")):
        assert run("count", "cover", "-", *budget, stdin=endless, status=3).stdout == ""


def test_a_signal_ends_a_listing(tmp_path):
    (tmp_path / "q").write_text(render("endless", queens(26)))
    with start("list", "cover", tmp_path / "q") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert process.returncode == -signal.SIGTERM


def test_an_estimate():
    guess = json.loads(
        cover("estimate", render("q", queens(10)), "--json", "--seed", 1, "--probes", 5000)
    )
    assert abs(guess["solutions"] - 724) <= 4 * guess["solutions_error"] < 300


# --- The examples ---

# The puzzle and the solution of Wikipedia's article on sudoku.
PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLVED = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"


def example(name, *arguments, text=""):
    words = [BUILD / "examples" / name, *arguments]
    return subprocess.run(words, input=text, capture_output=True, text=True)


def test_sudoku():
    drawn = tool(BUILD / "examples/sudoku", PUZZLE)
    assert "".join(filter(str.isdigit, drawn)) == SOLVED
    assert drawn.endswith("This is the only solution.\n")
    grid = "\r\n".join(" ".join(PUZZLE[at : at + 9]) for at in range(0, 81, 9))
    assert example("sudoku", text=f"\ufeff{PUZZLE.replace('.', '0')}\n{grid}").stdout == 2 * drawn
    assert "other solutions" in example("sudoku", "." * 81).stdout
    assert example("sudoku", "55" + PUZZLE[2:]).returncode == 1
    for bad in (PUZZLE[1:], PUZZLE + "1", "x" + PUZZLE[1:]):
        done = example("sudoku", text=f"{bad}\n{PUZZLE}\n")
        assert (done.returncode, done.stdout) == (2, "")


def test_polyominoes():
    drawn = example("polyomino", text=(EXAMPLES / "pentominoes.txt").read_text()).stdout
    picture, total = drawn.rsplit("\nTilings", 1)
    assert total.endswith(": 8\n")  # two, in four positions each
    assert sorted(filter(str.isalpha, picture)) == sorted("FILNPTUVWXYZ" * 5)
    assert example("polyomino", text="####\n" * 4 + "\ndd\n" * 4 + "\nd\nd\n" * 5).stdout.endswith(
        ": 36\n"
    )
    assert example("polyomino", text="##\r\n#.\r\n\r\n.L\r\nLL").stdout.startswith(
        "+---+---+\n| L   L |\n+   +---+\n| L |\n+---+\n"
    )
    assert example("polyomino", text="###\n\nL\nLL\n").returncode == 1
    assert "only 2" in example("polyomino", text="###\n\ndd\n").stderr


@pytest.mark.parametrize(
    "form",
    [
        "Grid 01\n{grid}",
        "# easy\n{line} 1.2\n",
        "{line},{line}\n",
        "easy,{line}\n",
        "No. 1\n{grid}",
    ],
)
def test_a_sudoku_may_have_a_title_or_a_rating(form):
    line = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
    grid = "".join(line[at : at + 9] + "\n" for at in range(0, 81, 9))
    program = BUILD / "examples" / "sudoku"
    assert tool(program, input=form.format(grid=grid, line=line) * 2) == tool(program, line) * 2
