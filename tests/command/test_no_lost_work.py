"""No slip of --output, no reader and no lock costs anyone their work."""

import contextlib
import json
import os
import signal
import sqlite3
import sys
import tempfile
from pathlib import Path

import pytest
from lua import BITS, PROBLEM, at_the_rare_leaf
from support import PATIENCE, answer, has_results, refusal, sql, standing, start, tool, wait_until

pytestmark = pytest.mark.usefixtures("in_a_folder")


@pytest.mark.parametrize("name", ["n.db", "./n.db", "soft", "hard", "n.db-journal", "n.db-pending"])
def test_output_never_replaces_a_ledger(name):
    answer("count", "queens", 10, "--ledger", "n.db")
    os.symlink("n.db", "soft")
    os.link("n.db", "hard")
    assert "would replace a ledger" in refusal("count", "queens", 10, "--output", name)
    assert standing("n.db")["count"] == "724"


def test_a_ledger_that_is_begun_meanwhile_is_not_replaced():
    with start("count", "cover", "-", "--output", "n.db", stdin=-1) as late:
        answer("count", "queens", 10, "--ledger", "n.db")
        late.communicate("a\na\n", timeout=PATIENCE)
    assert (late.returncode, standing("n.db")["count"]) == (2, "724")


@pytest.mark.parametrize("late", [False, True], ids=["early", "late"])
@pytest.mark.parametrize(
    "reading",
    ["io.open('w.lua')", "io.lines('link')", "require('w')", "io.popen('cat <\"w.lua\"')"],
)
def test_output_never_replaces_what_a_script_reads(script, reading, late):
    Path("w.lua").write_text("return 1")
    os.symlink("w.lua", "link")
    file = (
        script(BITS, solved=at_the_rare_leaf(f"{reading} ~= nil"))
        if late
        else script(PROBLEM, reading)
    )
    assert "would replace" in refusal("list", file, "--output", "w.lua")
    assert Path("w.lua").read_text() == "return 1"


def test_two_runs_do_not_share_unfinished_output():
    with start("list", "queens", 24, "--threads", 1, "--output", "o.txt") as slow:
        wait_until(lambda: Path("o.txt.partial").exists() and Path("o.txt.partial").stat().st_size)
        answer("list", "queens", 8, "--output", "o.txt")
        assert "unfinished output" in refusal("count", "queens", 8, "--output", "o.txt.partial")
        slow.terminate()
    assert len(Path("o.txt").read_text().splitlines()) == 92
    assert Path("o.txt.partial").read_text().startswith("1 3 5 ")


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs /dev/shm")
def test_a_file_under_dev_is_a_file():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        for _ in range(2):
            answer("count", "queens", 8, "--output", f"{folder}/a.txt")
        assert Path(folder, "a.txt").read_text() == "92\n"


@contextlib.contextmanager
def reading(book):
    with contextlib.closing(
        sqlite3.connect(book, isolation_level=None, timeout=PATIENCE)
    ) as reader:
        reader.execute("BEGIN")
        yield reader.execute("SELECT count(*) FROM results").fetchone()[0]


LONG_COUNT = ["count", "queens", 21, "--ledger", "a.db", "--threads", 1]


def test_results_that_a_reader_holds_up_are_kept_for_the_next_run():
    with start(*LONG_COUNT) as process:
        wait_until(lambda: has_results(Path("a.db")))
        with reading("a.db") as before:
            wait_until(lambda: has_results(Path("a.db-pending")))
            process.send_signal(signal.SIGTERM)
            remarks = process.communicate(timeout=PATIENCE)[1]
    waiting = standing("a.db-pending")["done"]
    assert f"the results of {waiting} units are kept in a.db-pending" in remarks
    with start(*LONG_COUNT) as process:
        assert f"has {before + waiting} of" in process.stderr.readline()
        process.terminate()
    assert not Path("a.db-pending").exists()


def test_results_that_a_reader_holds_up_are_stored_when_it_lets_go():
    with start(*LONG_COUNT) as process:
        wait_until(lambda: has_results(Path("a.db")))
        with reading("a.db") as before:
            wait_until(lambda: has_results(Path("a.db-pending")))
        wait_until(lambda: not Path("a.db-pending").exists())
        process.terminate()
    units = [unit for (unit,) in sql("a.db", "SELECT unit FROM results")]
    assert len(units) > before and units == list(range(len(units)))


def test_a_reader_on_another_node_does_no_harm(mock_system):
    line = ["count", "queens", 19, "--ledger", "a.db", "--threads", 1]
    elsewhere, seen = {**mock_system, "MOCK_OTHER_NODE": "1"}, []
    with start(*line, env={**mock_system, "MOCK_SLOW_DISK": "1"}) as process:
        wait_until(lambda: has_results(Path("a.db")))
        while process.poll() is None:
            seen.append(json.loads(answer("status", "a.db", "--json", env=elsewhere))["done"])
            answer("merge", "copy.db", "a.db", env=elsewhere)
        assert process.communicate() == ("4968057848\n", "")
    assert seen == sorted(seen) and standing("a.db")["count"] == "4968057848"


def test_a_reader_sees_past_a_killed_transaction_and_leaves_it():
    answer("count", "queens", 15, "--ledger", "a.db")
    killed = """if True:
        import os, sqlite3
        made = sqlite3.connect("a.db", isolation_level=None)
        made.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE results SET count = '1234567'")
        os._exit(0)"""
    tool(sys.executable, "-c", killed)
    files = {path: path.read_bytes() for path in Path().glob("a.db*")}
    assert len(files) == 2 and b"1234567" in files[Path("a.db")]
    assert standing("a.db")["count"] == "2279184"
    assert files == {path: path.read_bytes() for path in Path().glob("a.db*")}
    assert answer("count", "queens", 15, "--ledger", "a.db") == "2279184\n"
