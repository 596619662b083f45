"""backtrack-mpi under Open MPI's mpirun."""

import json
import os
import signal
import subprocess

import pytest
from lua import BITS, at_the_rare_leaf
from support import (
    COMMAND,
    HAS_MPI,
    MPI_COMMAND,
    MPI_ENVIRONMENT,
    PATIENCE,
    answer,
    has_results,
    ranks_of,
    sql,
    standing,
    start_ranks,
    tool,
    wait_until,
)
from test_ledger import SUMS, each_subject

pytestmark = [
    pytest.mark.skipif(not HAS_MPI, reason="needs MPI, and a build without sanitizers"),
    pytest.mark.usefixtures("in_a_folder"),
]


def on_ranks(ranks, *arguments, status=0):
    process = start_ranks(ranks, *arguments)
    printed, remarks = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, remarks
    return printed, remarks


def test_only_one_command_links_mpi():
    assert "libmpi" in tool("ldd", MPI_COMMAND)
    assert "libmpi" not in tool("ldd", COMMAND)


@each_subject
def test_ranks_finish_the_plain_commands_ledger(subject, total):
    answer("count", *subject, "--ledger", "a.db", "--shard", "0/4")
    assert on_ranks(3, "count", *subject, "--ledger", "a.db")[0] == f"{total}\n"
    assert "none differs" in on_ranks(2, "verify", *subject, "--ledger", "a.db")[0]


@pytest.mark.parametrize("ranks", [1, 2, 5])
def test_no_ledger_is_needed(ranks):
    assert on_ranks(ranks, "count", "queens", 16, "--threads", 2) == ("14772512\n", "")
    shard = ["count", "queens", 15, "--shard", "1/3", "--json"]
    assert on_ranks(ranks, *shard)[0] == answer(*shard)


def test_ranks_take_the_scheme_of_a_ledger_that_only_the_first_reads():
    answer("count", "queens", 16, "--scheme", "colours", "--ledger", "a.db", "--shard", "0/4")
    assert on_ranks(3, "count", "queens", 16, "--ledger", "a.db")[0] == "14772512\n"
    checked = on_ranks(2, "verify", "queens", 16, "--ledger", "a.db", "--sample", 4)[0]
    assert "plain engine, and none differs" in checked


def test_every_rank_counts(tmp_path):
    telling = SUMS.replace("solved = function(s)", "solved = function(s) tell()")
    (tmp_path / "sums.lua").write_text(
        "local calls = 0 local function tell() calls = calls + 1 "
        "if calls == 30000 then print('busy', os.getenv('OMPI_COMM_WORLD_RANK')) end end" + telling
    )
    printed, remarks = on_ranks(3, "count", "sums.lua", 31, "--threads", 1, "--units", 200)
    assert printed == "2178309\n"
    assert sorted(remarks.splitlines()) == ["busy\t0", "busy\t1", "busy\t2"]


@pytest.mark.parametrize(
    "line", ["list queens 6", "count tictactoe", "count queens 9 --limit 2", "--version"]
)
def test_anything_else_is_answered_once(line):
    assert on_ranks(3, *line.split())[0] == answer(*line.split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count queens 8 --bogus", "no option"),
        ("count cover absent.dlx", "cannot open"),
        ("count cover -", "only rank 0 has standard input"),
        ("count queens 8 --ledger /dev/null", "not a ledger"),
    ],
)
def test_an_error_is_told_once(line, message):
    printed, remarks = on_ranks(3, *line.split(), status=2)
    assert (printed, remarks.count(message)) == ("", 1)


@pytest.mark.parametrize(
    ("other", "message"),
    [("queens 9", "rank 1 has another problem"), ("cover absent.dlx", "rank 1: cannot open")],
)
def test_ranks_that_differ_count_nothing(other, message, tmp_path):
    second = [":", "-n", 1, MPI_COMMAND, "count", *other.split()]
    printed, remarks = on_ranks(1, "count", "queens", 8, "--ledger", "a.db", *second, status=2)
    assert printed == "" and message in remarks
    assert not (tmp_path / "a.db").exists()


def test_a_failure_on_one_rank_stops_them_all(tmp_path):
    failing = SUMS.replace("solved = function(s)", "solved = function(s) check()")
    (tmp_path / "sums.lua").write_text(
        "local calls = 0 local function check() calls = calls + 1 "
        "assert(calls < 30000 or os.getenv('OMPI_COMM_WORLD_RANK') ~= '1', 'broken') end" + failing
    )
    printed, remarks = on_ranks(3, "count", "sums.lua", 50, "--units", 20, status=2)
    assert printed == "" and "rank 1: sums.lua:1: broken" in remarks


def test_the_time_limit(tmp_path):
    line = ["count", "queens", 22, "--ledger", "a.db", "--time-limit", 1, "--json"]
    printed, remarks = on_ranks(2, *line, status=3)
    assert json.loads(printed) == {"count": None, "complete": False}
    assert f"has {standing('a.db')['done']} of" in remarks


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("rank", [0, 2])
def test_the_same_command_finishes_after_a_rank_dies(rank, number, tmp_path):
    line = ["count", "queens", 19, "--ledger", "a.db", "--threads", 1]
    process = start_ranks(3, *line)
    wait_until(lambda: has_results(tmp_path / "a.db"))
    os.kill(ranks_of(process.pid)[rank], number)
    assert process.communicate(timeout=PATIENCE)[0] in ["", "4968057848\n"]
    assert on_ranks(2, *line)[0] == "4968057848\n"
    assert sql("a.db", "SELECT threads FROM runs")[0] == (3,)


def test_it_runs_without_a_launcher():
    assert tool(MPI_COMMAND, "count", "queens", 8, env={**os.environ, **MPI_ENVIRONMENT}) == "92\n"


def test_the_launcher_of_another_mpi_is_found_out():
    foreign = {**os.environ, **MPI_ENVIRONMENT, "PMI_SIZE": "3"}
    done = subprocess.run(
        [MPI_COMMAND, "count", "queens", "8"],
        env=foreign,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stdout) == (2, "") and "MPI sees only one" in done.stderr


def test_ranks_whose_scripts_read_other_input_count_nothing(script):
    line = ["count", script(BITS, "local n = os.getenv('N')", solved=at_the_rare_leaf("n == '1'"))]
    second = [":", "-n", 1, "env", "N=1", MPI_COMMAND, *line]
    printed, remarks = on_ranks(1, *line, *second, status=2)
    assert printed == "" and "the variable N" in remarks
    by_rank = script(BITS, solved=at_the_rare_leaf("#os.getenv('OMPI_COMM_WORLD_RANK') == 1"))
    assert "number of its rank" in on_ranks(2, "count", by_rank, status=2)[1]
