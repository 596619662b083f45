"""Fails each allocation and thread start in turn. The command gives the right answer or an error.

Leaks show in the build with AddressSanitizer. A run that makes very many allocations has only its
first and last ones failed, and a seeded sample of the rest, unless BACKTRACK_EVERY_FAILURE is set.
"""

import os
import random
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BUILD, EXAMPLES, PATIENCE, SANITIZED, answer

PROGRAM = BUILD / "tests/backtrack-scarce"
PLUGIN = BUILD / "examples/knights.so"
pytestmark = pytest.mark.skipif(
    not PROGRAM.exists() or "thread" in SANITIZED, reason="needs GNU ld, and adds nothing to TSan"
)

KEPT = 8 if SANITIZED else 40  # of the first, of the last, and of the rest

FILES = {
    "grid.csv": "Q,,,,\n,,,#,\n,,,,\n,,,,\n,,,,\n",
    "board.param": "letting n = 6\nletting blocks = [[1,2],[3,3]]\n",
    "sparse.txt": " ".join(map(str, range(2, 41, 2))) + " 1 3 5 7 9 11 13 15" + " ." * 12,
    "costs.dlx": "a 1:|b c | s\na b |7\nc s |1\na |2\nb c |3\nb s |-1\n",
    "rows.txt": "2 4 1 3\n1 2 3 4\n",
    "positions.txt": "-\nx../.o./.../x\n",
}
SUM = "subset_sum.lua 10 2 3 5 7 8"
LINES = [
    "count queens 9 --unique --json",
    "count queens 9 --unique --scheme colours",
    "count queens grid.csv --output count.txt",
    "count queens board.param --limit 2",
    "count queens sparse.txt",
    "count queens sparse.txt --units 4 --shard 0/2",
    "list queens 6 --start 2,. --show",
    "list queens 26 --limit 1",
    "sample queens 9 --limit 20 --seed 1",
    "sample queens sparse.txt --limit 3 --seed 1",
    "solve queens sparse.txt --threads 1",
    "solve queens 60 --seed 1 --threads 1",
    "check queens rows.txt --json",
    "estimate queens 8 --seed 1 --probes 20",
    "count queens 8 --ledger new.db",
    "count queens 8 --ledger half.db",
    "verify queens 8 --ledger half.db --seed 1 --json",
    "status half.db --json",
    "merge all.db half.db --json",
    "count cover rota.dlx",
    "list cover rota.dlx --threads 1",
    "solve cover rota.dlx --show --threads 1",
    "count cover rota.dlx --units 5",
    "count cover rota.dlx --each-option --with 2 --without 3",
    "sample cover rota.dlx --limit 5 --seed 1 --show --json",
    "solve cover costs.dlx --threads 1",
    "count cover costs.dlx --by-cost",
    "count cover costs.dlx --max-cost 6",
    "estimate cover rota.dlx --seed 1 --probes 20",
    f"count {SUM}",
    f"count {SUM} --units 3",
    f"list {SUM} --threads 1 --json",
    f"sample {SUM} --limit 20 --seed 1",
    "sample knapsack.lua --optimal --limit 2 --seed 1",
    "sample jugs.lua 1 2 3 --limit 2 --seed 1",
    "sample knights.so 4 3 --limit 3 --seed 1",
    "solve segment.lua --threads 1",
    "solve nim.lua 1 2 --each-move",
    "count knights.so 4 3",
    "count tictactoe 3x2 2",
    "solve tictactoe --positions positions.txt --each-move --json",
    "solve connect4 4x4 --show --threads 1",
    "solve dodgem 3 --value-only --threads 1",
    "list sugar 2 --threads 1",
    "solve sugar 4 --each-move --threads 1",
    "play tictactoe 2x2 2 --threads 1",
    "trace queens 4",
    "trace sugar 1",
    "tree queens 4 --format svg",
    "tree sugar 2 --json",
    "watch cover rota.dlx --format html",
    "watch sugar 1 --format html",
    "info --json",
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    for path in [*EXAMPLES.glob("*.lua"), EXAMPLES / "rota.dlx", EXAMPLES / "words.txt", PLUGIN]:
        shutil.copy(path, folder)
    answer("count", "queens", 8, "--shard", "0/2", "--ledger", folder / "half.db")
    return folder


def attempt(line, original, place, **settings):
    """Runs in a fresh copy of the folder. Times are left out of the answer."""
    folder = shutil.copytree(original, place / "-".join(map(str, [*settings, *settings.values()])))
    words = line.split()
    if words[0] not in ("check", "status", "merge", "info"):
        words[1:1] = ["--threads=2", "--memory=64M"]
    done = subprocess.run(
        [PROGRAM, *words],
        cwd=folder,
        env={**os.environ, **{name: str(value) for name, value in settings.items()}},
        input="a1\nb2\nb1\n",
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    written = "".join(path.read_text() for path in folder.glob("count.txt"))
    done.stdout = re.sub(
        r'^seconds .*|"\w*seconds\w*": [^,]*', "", done.stdout + written, flags=re.M
    )
    done.tally = int((folder / "tally").read_text()) if "TALLY" in settings else None
    shutil.rmtree(folder)
    return done


def chosen_from(count):
    numbers = list(range(1, count + 1))
    if count <= 3 * KEPT or os.environ.get("BACKTRACK_EVERY_FAILURE"):
        return numbers
    return numbers[:KEPT] + random.Random(1).sample(numbers[KEPT:-KEPT], KEPT) + numbers[-KEPT:]


def is_sound(done, whole):
    if "Sanitizer" in done.stderr or "runtime error" in done.stderr:
        return False
    if done.returncode == whole.returncode:
        return done.stdout == whole.stdout
    if whole.stdout.endswith("</html>\n"):
        return done.returncode in (2, 3) and "</html>" not in done.stdout
    unfinished = done.stdout.replace('{"count": null, "complete": false}\n', "")
    return (
        done.returncode in (2, 3)
        and bool(re.search("memory|thread", done.stderr))
        and (whole.stdout.startswith(unfinished.rstrip()) or "not proved" in done.stderr)
    )


@pytest.mark.parametrize("line", LINES)
def test_a_failure_is_an_error_or_harmless(line, original, tmp_path):
    whole = attempt(line, original, tmp_path, TALLY="tally")
    assert whole.returncode in (0, 1) and whole.stdout and whole.tally > 2, whole.stderr
    failures = [{way: k} for way in ("FAIL_AT", "FAIL_FROM") for k in chosen_from(whole.tally)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(lambda each: attempt(line, original, tmp_path, **each), failures))
    unsound = [
        (failure, done.returncode, done.stdout[-200:], done.stderr[:2000])
        for failure, done in zip(failures, runs)
        if not is_sound(done, whole)
    ]
    assert not unsound, "\n".join(map(str, [len(unsound), *unsound[:3]]))
    assert any(done.returncode != whole.returncode for done in runs)
