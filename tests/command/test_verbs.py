"""Each verb's answers, formats and refusals."""

import itertools
import json
from pathlib import Path

import pytest
from support import EXAMPLES, answer, refusal, run

GAUSS = "5 7 1 4 2 8 6 3"


def solutions(size):
    for columns in itertools.permutations(range(1, size + 1)):
        if all(len({c + way * r for r, c in enumerate(columns)}) == size for way in (1, -1)):
            yield columns


def lines(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def test_count_prints_the_number_alone():
    done = run("count", "queens", 12)
    assert (done.stdout, done.stderr) == ("14200\n", "")
    assert answer("count", "queens", 0) == "1\n"
    assert answer("count", "queens", 3) == "0\n"
    assert answer("--unique", "count", "queens", "--threads=3", "--", 12) == "1787\n"


def test_count_says_whether_it_is_complete():
    assert answer("count", "queens", 8, "--json") == '{"count": "92", "complete": true}\n'
    limited = json.loads(answer("count", "queens", 30, "--limit", 2, "--json"))
    assert limited == {"count": "2", "complete": False}


@pytest.mark.parametrize("size", range(9))
def test_list_is_every_solution_in_order(size):
    expected = lines(solutions(size))
    assert answer("list", "queens", size, status=0 if expected else 1) == expected


def test_list_agrees_with_the_start():
    expected = [row for row in solutions(8) if row[0] == 5 and row[3] == 4]
    assert answer("list", "queens", 8, "--start", "5,.,.,4") == lines(expected)
    assert answer("list", "queens", "5,-,-,4,-,-,-,-", "--limit", 1) == lines(expected[:1])
    assert answer("list", "queens", 12, "--start", 12, "--limit", 1).startswith("12 ")


def test_the_first_solution_is_the_published_one():  # OEIS A141843
    first = "1 3 5 2 4 13 15 12 18 20 17 9 16 19 8 10 7 14 6 11\n"
    assert answer("list", "queens", 20, "--limit", 1) == first


def test_base_0_applies_to_what_is_read_and_printed():
    assert answer("list", "queens", 4, "--base", 0, "--start", "1,3,0") == "1 3 0 2\n"
    assert "--base 0" in refusal("check", "queens", "1,3,0,2")
    assert "--base 0" in refusal("list", "queens", 4, "--start", 0)


def test_solve_gives_one_solution_or_exit_1():
    assert answer("solve", "queens", 8, "--start", "5,7,1,4") == GAUSS + "\n"
    assert answer("solve", "queens", 4, "--json") == '{"solution": [2, 4, 1, 3]}\n'
    assert answer("solve", "queens", 3, status=1) == ""
    assert answer("solve", "queens", 3, "--json", status=1) == '{"solution": null}\n'


def test_a_huge_solution_passes_check():
    found = answer("solve", "queens", 100_004)
    assert sorted(map(int, found.split())) == list(range(1, 100_005))
    assert answer("check", "queens", "-", stdin=found) == "line 1: a solution\n"


@pytest.mark.parametrize(("verb", "status"), [("count", 0), ("list", 1), ("solve", 1)])
def test_given_queens_that_attack_are_named(verb, status):
    done = run(verb, "queens", 8, "--start", "1,.,3", status=status)
    assert "row 1, column 1 and row 3, column 3" in done.stderr


def test_show_draws_a_board_that_reads_back():
    drawn = answer("solve", "queens", "-", "--show", stdin=".#..\n....\n....\n....\n")
    assert drawn == ". # Q .\nQ . . .\n. . . Q\n. Q . .\n"
    boards = answer("list", "queens", 6, "--show")
    assert answer("check", "queens", "-", stdin=boards).count(": a solution") == 4


@pytest.mark.parametrize("words", [["[5, 7, 1, 4, 2, 8, 6, 3]"], GAUSS.split(), [GAUSS], ["1"]])
def test_check_accepts_a_solution(words):
    assert answer("check", "queens", *words) == "a solution\n"


def test_check_judges_each_of_many():
    text = answer("list", "queens", 11) + "1 2 . .\n2 4 . 3\n"
    verdicts = answer("check", "queens", "-", stdin=text, status=1).splitlines()
    assert verdicts[:-2] == [f"line {line}: a solution" for line in range(1, 2681)]
    assert "row 1, column 1 and row 2, column 2 attack" in verdicts[-2]
    assert verdicts[-1] == "line 2682: not a solution: row 3 has no queen"


def test_check_reads_and_writes_json():
    listed = answer("list", "queens", 4, "--json") + '{"solution": [1, 1]}\n'
    verdicts = answer("check", "queens", "-", "--json", stdin=listed, status=1)
    first, _, last = map(json.loads, verdicts.splitlines())
    assert first == {"line": 1, "valid": True}
    assert (last["valid"], last["queens"]) == (False, [[1, 1], [2, 1]])


def test_info_lists_kernels_that_all_count_alike():
    info = json.loads(answer("info", "--json"))
    usable = {kernel["name"]: kernel["usable"] for kernel in info["kernels"]}
    assert list(usable) == ["portable", "avx2", "avx512", "neon"]
    assert usable[info["kernel"]]
    assert f"kernel:  {info['kernel']}\n" in answer("info")
    for name, can_run in usable.items():
        if can_run:
            assert answer("count", "queens", 15, "--kernel", name) == "2279184\n"
        else:
            assert "cannot run" in refusal("count", "queens", 15, "--kernel", name)


def test_avx512_is_chosen_only_on_amd():
    cpu = set(Path("/proc/cpuinfo").read_text().split())
    suits = {"AuthenticAMD", "avx512f", "avx512bw"} <= cpu
    assert (json.loads(answer("info", "--json"))["kernel"] == "avx512") == suits


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "a verb is needed"),
        ("cont queens 8", "no verb 'cont'"),
        ("count", "needs a subject"),
        ("count rooks 8", "no subject 'rooks'"),
        ("count queens", "needs a size"),
        ("count queens 33", "up to size 32"),
        ("count queens -1", "outside 0.."),
        ("count queens 99999999999999999999999", "outside 0.."),
        ("list queens 100000", "at most 4096"),
        ("solve queens 100000 --show", "at most 4096"),
        ("count queens 8 unique", "options start with --"),
        ("count queens missing.txt", "cannot open missing.txt"),
        ("count queens /", "cannot read /"),
        ("count queens /dev/zero", "not a text file"),
        ("count queens 8 --fast", "no option --fast"),
        ("count queens 8 --threads", "needs a whole number"),
        ("count queens 8 --threads 0", "not '0'"),
        ("count queens 8 --limit 18446744073709551616", "2^64"),
        ("count queens 8 --time-limit nan", "seconds above 0"),
        ("count queens 8 --memory 4X", "512M"),
        ("count queens 8 --kernel sse", "no kernel 'sse'"),
        ("count queens 8 --show", "does not apply"),
        ("count queens 8 --json=1", "takes no value"),
        ("count queens 8 --diagonals 1", "CSPLib"),
        ("count queens 4 --start 1,2,3,4,1", "only 4"),
        ("count queens 5 --start . 1 . . 2", "use commas"),
        ("count queens 4 --start 5", "column 5"),
        ("count queens 4 --start x", "'x'"),
        ("count queens 4 --start=", "first rows"),
        ("list queens 4 --show --json", "choose one"),
        ("info queens", "takes no subject"),
    ],
)
def test_bad_usage_is_explained(line, words):
    assert words in refusal(*line.split())


def test_a_bad_file_is_named_with_its_line(tmp_path):
    path = tmp_path / "my board.csv"
    path.write_text("Title\r\n.,Q\r\n.,x\r\n", encoding="utf-16")
    assert f"{path}:3: cannot read 'x'" in refusal("count", "queens", path)


def test_a_grid_past_the_limit_is_refused():
    assert "at most 4096" in refusal("count", "queens", "-", stdin=("." * 5000 + "\n") * 3)


def test_every_example_in_the_help_runs(tmp_path):
    examples = [line.split()[1:] for line in answer("--help").splitlines() if "  backtrack" in line]
    assert len(examples) >= 5
    (tmp_path / "nim.lua").symlink_to(EXAMPLES / "nim.lua")
    for example in examples:
        assert answer(*example, cwd=tmp_path) or (tmp_path / example[-1]).read_text()
        assert " ".join(example) in answer(example[0], "--help")
