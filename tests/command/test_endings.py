"""Budgets, signals, closed pipes and failed writes: an unfinished answer never looks final."""

import contextlib
import json
import os
import pty
import resource
import signal
import subprocess

import pytest
from support import COMMAND, PATIENCE, answer, read_until, refusal, run, start


@pytest.mark.parametrize(
    "line", ["count queens 22", "count queens 32", "count queens 31 --unique", "list queens 61"]
)
def test_the_time_limit_gives_exit_3_and_no_number(line):
    done = run(*line.split(), "--time-limit", 0.2, "--memory", "256M", status=3)
    assert done.stdout == ""
    assert "--time-limit" in done.stderr


def test_an_unfinished_count_in_json_has_no_number():
    printed = answer("count", "queens", 22, "--time-limit", 0.1, "--json", status=3)
    assert json.loads(printed) == {"count": None, "complete": False}


def test_the_least_memory_is_named_and_is_enough():
    assert "needs 4096K" in run("count", "queens", 16, "--memory", "1K", status=3).stderr
    assert answer("count", "queens", 16, "--memory", "4096K", "--threads", 8) == "14772512\n"


@pytest.mark.plain_build
@pytest.mark.parametrize("line", ["count queens 27", "count queens 32", "list queens 18"])
def test_memory_stays_within_the_budget(line):
    # The kernel enforces it: an allocation past the cap would be reported in place of the time.
    cap = 56 << 20
    arguments = [*line.split(), "--memory", "48M", "--threads", 2, "--time-limit", 3]
    process = start(
        *arguments,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    )
    assert "time limit" in process.communicate(timeout=PATIENCE)[1]


@pytest.mark.plain_build
def test_the_default_budget_is_half_of_what_the_process_may_use(tmp_path):
    """OpenCL gets no driver, since PoCL aborts if the cap leaves no room for its threads."""
    cap = 1 << 28
    printed = answer(
        "info",
        "--json",
        env={**os.environ, "OCL_ICD_VENDORS": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
    )
    assert json.loads(printed)["memory"] == cap // 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_shows_progress_and_a_signal_ends_the_count(number):
    ours, theirs = pty.openpty()
    process = start("count", "queens", 22, stderr=theirs, env={**os.environ, "TERM": "xterm"})
    os.close(theirs)
    assert b"%" in read_until(ours, b"about")
    process.send_signal(number)
    assert process.communicate(timeout=PATIENCE)[0] == ""
    assert process.returncode == -number
    os.close(ours)


@pytest.mark.plain_build  # TSan holds signals back from a thread that waits on a stream
def test_a_signal_ends_a_listing_that_nobody_reads():
    with start("list", "queens", 18) as process:
        assert process.stdout.readline()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=0.5)  # lets the pipe fill
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=PATIENCE) == -signal.SIGTERM


def test_a_closed_pipe_ends_the_run_quietly():
    with start("list", "queens", 24) as process:
        assert process.stdout.readline().startswith("1 3 5 ")
        process.stdout.close()
        assert process.stderr.read() == ""
        assert process.wait(timeout=PATIENCE) == -signal.SIGPIPE


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_no_color_is_honoured(no_colour, coloured):
    ours, theirs = pty.openpty()
    settings = {"TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": no_colour}
    subprocess.run([COMMAND, "solve", "queens", "4", "--show"], stdout=theirs, env=settings)
    drawn = read_until(ours, b"\n").decode()
    assert "♛" in drawn
    assert ("\x1b" in drawn) == coloured
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("line", ["count queens 8", "list queens 18", "check queens 1", "info"])
def test_a_failed_write_is_exit_2(line):
    assert "No space left" in refusal(*line.split(), "--output", "/dev/full")


def test_the_extension_sets_the_format(tmp_path):
    expected = {"txt": "2 4 1 3\n", "csv": "2,4,1,3\n", "json": '{"solution": [2, 4, 1, 3]}\n'}
    for extension, text in expected.items():
        path = tmp_path / f"four.{extension}"
        assert answer("solve", "queens", 4, "--output", path) == ""
        assert path.read_text() == text
    assert len(list(tmp_path.iterdir())) == 3


def test_an_unfinished_run_keeps_the_earlier_file(tmp_path):
    path = tmp_path / "answer.txt"
    path.write_text("2 4 1 3\n")
    run("count", "queens", 22, "--time-limit", 0.1, "--output", path, status=3)
    refusal("count", "queens", 40, "--output", path)
    assert "replace the input" in refusal("count", "queens", path, "--output", path)
    with path.open() as board:
        assert start("solve", "queens", "-", "--output", path, stdin=board).wait(PATIENCE) == 2
    assert list(tmp_path.iterdir()) == [path]
    done = run("list", "queens", 20, "--time-limit", 2, "--threads", 1, "--output", path, status=3)
    assert path.read_text() == "2 4 1 3\n"
    assert "answer.txt.partial" in done.stderr
    assert (tmp_path / "answer.txt.partial").read_text().endswith("\n")


@pytest.mark.parametrize(
    "line", ["count cover -", "count queens -", "solve connect4 --positions -"]
)
def test_the_time_limit_holds_while_input_is_silent_or_endless(line):
    with start(*line.split(), "--time-limit", 0.2, stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=PATIENCE) == 3
    with subprocess.Popen(["yes", ""], stdout=subprocess.PIPE) as endless:
        with start(*line.split(), "--time-limit", 0.2, stdin=endless.stdout) as process:
            assert process.wait(timeout=PATIENCE) == 3
        endless.kill()


@pytest.mark.plain_build
@pytest.mark.parametrize("line", ["list queens 18", "solve queens 10000000", "trace queens 12"])
def test_the_time_limit_holds_while_nobody_reads(line):
    with start(*line.split(), "--time-limit", 0.3) as process:
        assert process.wait(timeout=PATIENCE) == 3


def test_waiting_for_a_person_does_not_count():
    with start("play", "tictactoe", "--time-limit", 0.5, stdin=subprocess.PIPE) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1.6)
        assert "o plays" in process.communicate("b2 quit\n", timeout=PATIENCE)[0]
        assert process.returncode == 0


def test_the_time_limit_holds_when_the_date_is_set_back(mock_system):
    ahead = {**mock_system, "MOCK_DATE_AHEAD": "1"}
    assert (
        "time limit" in run("count", "queens", 24, "--time-limit", 0.2, status=3, env=ahead).stderr
    )


@pytest.mark.parametrize("hierarchy", ["cpu", "cpu,cpuacct"])
def test_a_cpu_quota_of_cgroup_v1(mock_system, tmp_path, hierarchy):
    group = tmp_path / "sys/fs/cgroup" / hierarchy / "job"
    group.mkdir(parents=True)
    (group / "cpu.cfs_quota_us").write_text("50000\n")
    (group / "cpu.cfs_period_us").write_text("100000\n")
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text("5:cpuset:/\n4:cpu,cpuacct:/job/step\n")
    printed = answer("info", "--json", env={**mock_system, "MOCK_ROOT": str(tmp_path)})
    assert json.loads(printed)["threads"] == 1


@pytest.mark.plain_build
def test_fewer_threads_start_in_a_small_address_space():
    cap = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))}
    for _ in range(5):
        assert len(answer("list", "queens", 10, "--threads", 64, **cap).splitlines()) == 724
