"""A script's ledger knows what the script read, and one of format 1 is checked before use."""

import os
import shutil
from pathlib import Path

import pytest
from lua import BITS, at_the_rare_leaf
from support import ROOT, answer, refusal, sql, standing

pytestmark = pytest.mark.usefixtures("in_a_folder")

KEPT = ROOT / "tests" / "ledgers"

READINGS = {
    "file": "io.open('n.txt'):read('n')",
    "lines": "tonumber(io.lines('n.txt')())",
    "input": "io.input('n.txt'):read('n')",
    "dofile": "dofile('n.lua')",
    "module": "require('n')",
    "existence": "io.open('one') and 1",
    "existence by renaming": "os.rename('one', 'one') and 1",
    "search path": "package.searchpath('one', '?') and 1",
    "variable": "tonumber(os.getenv('N'))",
    "absent variable": "os.getenv('ONE') and 1",
    "command": "io.popen('cat n.txt'):read('n')",
    "standard input": "io.read('n')",
}


def given(number):
    """Makes every reading give 1, or else something other."""
    Path("n.txt").write_text(f"{number}\n")
    Path("n.lua").write_text(f"return {number}\n")
    Path("one").touch()
    if number != 1:
        Path("one").unlink()
    more = {"ONE": ""} if number == 1 else {}
    return {"stdin": f"{number}\n", "env": {**os.environ, "N": str(number), **more}}


@pytest.mark.parametrize("late", [False, True], ids=["early", "late"])
@pytest.mark.parametrize("reading", READINGS.values(), ids=READINGS)
@pytest.mark.not_for_tsan
def test_other_input_is_refused(script, reading, late):
    before = f"local n local function get() n = n or {reading} or 0 return n end"
    file = script(BITS, before + ("" if late else " get()"), solved=at_the_rare_leaf("get() == 1"))
    line = [file, "--ledger", "a.db", "--threads", 2]
    assert answer("count", *line, **given(1)) == "1\n"
    stored = Path("a.db").read_bytes()
    for verb in "count", "verify":
        assert "another problem" in refusal(verb, *line, **given(0))
    assert Path("a.db").read_bytes() == stored
    assert answer("count", *line, **given(1)) == "1\n"
    answer("count", file, "--ledger", "b.db", **given(0))
    assert "differs" in refusal("merge", "all.db", "a.db", "b.db")
    answer("merge", "copy.db", "a.db")
    assert "another problem" in refusal("count", file, "--ledger", "copy.db", **given(0))


def test_the_exit_status_of_a_setups_command_is_input(script):
    file = script(
        BITS, "local one = os.execute('test -e one')", solved=at_the_rare_leaf("one == true")
    )
    assert answer("count", file, "--ledger", "a.db", **given(1)) == "1\n"
    assert "another problem" in refusal("count", file, "--ledger", "a.db", **given(0))


@pytest.mark.parametrize("late", [False, True], ids=["early", "late"])
def test_a_file_is_one_input_however_the_script_is_named(script, late, tmp_path):
    reading = "io.open(arg[0]:match('^(.-)[^/]*$') .. 'n.txt'):read('n') == 1"
    script(BITS, "" if late else f"local _ = {reading}", solved=at_the_rare_leaf(reading))
    assert answer("count", "s.lua", "--ledger", "a.db", **given(1)) == "1\n"
    elsewhere = ["count", tmp_path / "s.lua", "--ledger"]
    assert answer(*elsewhere, tmp_path / "a.db", cwd="/") == "1\n"
    given(0)
    assert answer(*elsewhere, tmp_path / "b.db", cwd="/") == "0\n"
    assert "another problem" in refusal(*elsewhere, tmp_path / "a.db", cwd="/")
    assert "b.db" in refusal("merge", "all.db", "a.db", "b.db")


def test_a_ledger_holds_no_secret_and_its_folder_may_move(tmp_path):
    Path("here").mkdir()
    Path("here/n.txt").write_text("hidden")
    Path("here/s.lua").write_text(
        """os.getenv('SECRET') io.popen('true hidden'):close()
        io.open(arg[0]:match('.*/') .. 'n.txt')
        return { start = function() return 0 end, choices = function() return {} end,
          apply = print, solved = function() return true end }"""
    )
    secret = {**os.environ, "SECRET": "hidden"}
    assert answer("count", "here/s.lua", "--ledger", "a.db", env=secret) == "1\n"
    assert b"hidden" not in Path("a.db").read_bytes()
    Path("here").rename("there")
    assert answer("count", tmp_path / "there/s.lua", "--ledger", "a.db", env=secret) == "1\n"


def test_a_file_that_changes_during_a_count_is_an_error(script):
    Path("n.txt").write_text("1")
    change = "io.open('./n.txt', 'w'):write('22'):close()"
    file = script(
        BITS, "io.open('n.txt')", solved=at_the_rare_leaf(f"{change} and io.open('n.txt') ~= nil")
    )
    assert "has changed" in refusal("count", file)


def test_only_a_scripts_ledger_has_the_new_format(script):
    answer("count", "queens", 8, "--ledger", "queens.db")
    answer("count", script(BITS, solved=at_the_rare_leaf("true")), "--ledger", "script.db")
    assert sql("queens.db", "PRAGMA user_version") == [(1,)]
    assert sql("script.db", "PRAGMA user_version") == [(2,)]


# --- Ledgers that are kept. Every release must pass these with the files unchanged. ---


@pytest.fixture
def kept(tmp_path):
    for folder in "format-1", "format-1-scripts", "format-2":
        shutil.copytree(KEPT / folder, tmp_path, dirs_exist_ok=True)


def test_a_ledger_of_format_1_is_migrated_whole(kept):
    before = sql("script.db", "SELECT * FROM results")
    assert standing("script.db")["unchecked"] == len(before)
    assert answer("count", "words.lua", 12, "--ledger", "script.db") == "927\n"
    assert sql("script.db", "PRAGMA user_version") == [(2,)]
    assert set(before) < set(sql("script.db", "SELECT * FROM results"))
    assert standing("script.db")["unchecked"] == 0


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("name", ["random-start", "environment"])
def test_a_miscount_of_format_1_is_found_and_left_alone(kept, name, merged):
    book = f"{name}.db"
    if merged:
        assert "check " in answer("merge", "all.db", book)
        book = "all.db"
    stored = Path(book).read_bytes()
    assert "holds a miscount" in refusal("count", f"{name}.lua", "--units", 64, "--ledger", book)
    assert Path(book).read_bytes() == stored


def test_a_ledger_of_format_1_keeps_luas_order_of_numbers(kept):
    line = ["count", "number-keys.lua", "--units", 64, "--ledger"]
    answer("merge", "all.db", "number-keys.db")
    for book in "number-keys.db", "number-keys.db", "all.db", "new.db":
        assert answer(*line, book) == "70\n"


def test_a_ledger_of_format_2_resumes(kept):
    line = ["count", "inputs.lua", "--units", 64, "--ledger", "inputs.db"]
    assert "variable DIVISOR" in refusal(*line)
    assert answer(*line, env={**os.environ, "DIVISOR": "7"}) == "585\n"
    Path("late.txt").write_text("0")
    assert "another problem" in refusal(*line, env={**os.environ, "DIVISOR": "7"})
    assert standing("merged.db")["unchecked"] == standing("merged.db")["done"]
    assert answer("count", "words.lua", 12, "--ledger", "merged.db") == "927\n"
