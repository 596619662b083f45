"""kill -9 at random moments. BACKTRACK_KILLS sets how many each subject gets."""

import contextlib
import os
import random
import signal
import time
from pathlib import Path

import pytest
from make_cover import pentominoes, render
from support import EXAMPLES, HAS_MPI, PATIENCE, SANITIZED, ranks_of, standing, start, start_ranks

KILLS = int(os.environ.get("BACKTRACK_KILLS", 3))
KILLS_PER_LEDGER = 5

# Each takes a second or two. Totals are from the OEIS.
SUBJECTS = {
    "queens": (["queens", 16], 14772512) if SANITIZED else (["queens", 18], 666090624),
    "unique": (["queens", 14, "--unique"], 45752)
    if SANITIZED
    else (["queens", 18, "--unique"], 83263591),
    "colours": (["queens", 15, "--scheme", "colours"], 2279184)
    if SANITIZED
    else (["queens", 17, "--scheme", "colours"], 95815104),
    "cover": (["cover", "pentomino-6x10.dlx"], 9356),
    "script": ([EXAMPLES / "toroidal.lua", 11], 88)
    if SANITIZED
    else ([EXAMPLES / "toroidal.lua", 13], 4524),
    "mpi": (["queens", 18, "--kernel", "portable"], 666090624),
}


def wait_for_a_moment(process, seconds, journal):
    """Given the journal's name, it then waits for a write, which chance alone would seldom hit."""
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.001)
    while journal and process.poll() is None and not journal.exists():
        pass


def kill(process, name, chance):
    victims = ranks_of(process.pid) if name == "mpi" else [process.pid] * (process.poll() is None)
    with contextlib.suppress(IndexError, ProcessLookupError):
        os.kill(chance.choice(victims), signal.SIGKILL)


@pytest.mark.parametrize("name", SUBJECTS)
@pytest.mark.not_for_tsan
def test_the_total_is_exact_however_often_a_run_is_killed(name, tmp_path, monkeypatch):
    if name == "mpi" and not HAS_MPI:
        pytest.skip("needs MPI, and a build without sanitizers")
    monkeypatch.chdir(tmp_path)
    Path("pentomino-6x10.dlx").write_text(render("pentominoes", pentominoes(6, 10)))
    (subject, total), chance = SUBJECTS[name], random.Random(name)

    def launch(book):
        line = ["count", *subject, "--ledger", book, "--threads"]
        return start_ranks(2, *line, 1) if name == "mpi" else start(*line, chance.choice([1, 1, 3]))

    began = time.monotonic()
    assert launch("whole.db").communicate(timeout=PATIENCE)[0] == f"{total}\n"
    seconds, kills, torn, ledgers = time.monotonic() - began, 0, 0, 0
    while kills < KILLS:
        ledgers += 1
        book, journal, done = Path(f"{ledgers}.db"), Path(f"{ledgers}.db-journal"), 0
        for _ in range(min(KILLS_PER_LEDGER, KILLS - kills)):
            process = launch(book)
            wait_for_a_moment(process, chance.uniform(0, seconds), chance.choice([journal, None]))
            kill(process, name, chance)
            assert process.communicate(timeout=PATIENCE)[0] in ["", f"{total}\n"]
            if process.returncode == 0:
                break
            kills += 1
            torn += journal.exists()
            if done or (not journal.exists() and book.exists() and book.stat().st_size):
                before, done = done, standing(book)["done"]
                assert done >= before
        assert launch(book).communicate(timeout=PATIENCE)[0] == f"{total}\n"
    print(f"{name}: {kills} kills of {ledgers} ledgers, {torn} of them with a write under way")
