"""Runs the built command."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BACKTRACK_BUILD", ROOT / "build"))
COMMAND = str(BUILD / "backtrack")
EXAMPLES = ROOT / "examples"
SANITIZED = re.search("BACKTRACK_SANITIZE:STRING=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]

# Open MPI on shared memory and loopback alone, as any user, on any number of cores.
MPI_ENVIRONMENT = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}
MPI_COMMAND = BUILD / "backtrack-mpi"
# Open MPI leaks, and was not built for TSan.
HAS_MPI = MPI_COMMAND.exists() and shutil.which("mpirun") and not SANITIZED

# Compiled kernels and rules are kept with the build.
os.environ["POCL_CACHE_DIR"] = str(BUILD / "pocl")
os.environ["XDG_CACHE_HOME"] = str(BUILD / "cache")
os.environ["LSAN_OPTIONS"] = f"suppressions={ROOT}/tests/drivers.supp:print_suppressions=0"

# In a transcript: a command line, and what it prints.
EXAMPLE = re.compile(r"^\$ (.*backtrack .*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)

# Guards against a hang. No test measures speed.
PATIENCE = 300

# Text that means something in HTML, SVG, DOT, JSON or printf.
HOSTILE = "</script><!--<img src=x onerror=alert(1)>&amp;\"'\\N%s]]>é♛"


def run(*arguments, stdin="", status=0, **options):
    """Checks the exit status unless that is None, and returns the finished process."""
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )
    assert status in (None, done.returncode), done.stderr
    return done


def answer(*arguments, **options):
    return run(*arguments, **options).stdout


def solved(*arguments, **options):
    return json.loads(answer("solve", *arguments, "--json", **options))


def refusal(*arguments, **options):
    done = run(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen([COMMAND, *map(str, arguments)], text=True, **options)


def tool(*arguments, **options):
    """Runs some other program, which must succeed, and returns its output."""
    done = subprocess.run(
        list(map(str, arguments)), capture_output=True, text=True, timeout=PATIENCE, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def start_ranks(ranks, *arguments):
    return subprocess.Popen(
        ["mpirun", "-n", str(ranks), MPI_COMMAND, *map(str, arguments)],
        env={**os.environ, **MPI_ENVIRONMENT},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def ranks_of(ancestor):
    """The ids of the backtrack-mpi processes that descend from a process."""
    found, parents = [], {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            number, name, parent = re.match(
                r"(\d+) \((.*)\) . (\d+)", stat.read_text(), re.S
            ).groups()
            parents[int(number)] = int(parent)
            found += [int(number)] * (name == "backtrack-mpi")

    def descends(number):
        return number == ancestor or (number in parents and descends(parents[number]))

    return sorted(filter(descends, found))


def wait_until(condition, pause=0.01):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


def standing(ledger):
    return json.loads(answer("status", ledger, "--json"))


def has_results(ledger):
    return ledger.exists() and ledger.stat().st_size and standing(ledger)["done"]


def sql(ledger, statement, *values):
    with contextlib.closing(sqlite3.connect(ledger)) as database, database:
        return database.execute(statement, values).fetchall()


def read_until(descriptor, marker):
    seen = b""
    while marker not in seen:
        seen += os.read(descriptor, 4096)
    return seen


def trace(*arguments, **options):
    return [json.loads(line) for line in answer("trace", *arguments, **options).splitlines()]


def svg_text(figure):
    return [text.text for text in ElementTree.fromstring(figure).findall(".//{*}text")]


def svg_nodes(figure):
    """The x, the y and the element of each node of a tree."""
    return [
        (*map(float, re.findall(r"[-\d.]+", group.get("transform"))), group)
        for group in ElementTree.fromstring(figure).findall("{*}g")
        if "repeated" not in group.get("class")
    ]
