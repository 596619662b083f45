"""The commands in the docs' `sh` blocks, which show no output, are run too, each for a moment."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from opencl import POCL, faulty
from support import BUILD, HAS_MPI, MPI_ENVIRONMENT, PATIENCE, ROOT, answer, tool

pytestmark = pytest.mark.plain_build

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# Stands in for the command. It cuts long work short, and has no terminal to watch in.
BRIEF = """#!/bin/sh
case "$*" in
info* | status* | merge*) ;;
watch*--output*) ;;
watch*) set -- "$@" --format html ;;
*) set -- "$@" --time-limit 1.5 ;;
esac
"{}" "$@" || [ $? = 3 ]
"""

# What builds, installs or submits has tests of its own: test_*install.py, test_devices.py,
# test_playground.py and tests/slurm/. A benchmark takes too long, so it is stopped once it has
# parsed its options.
ELSEWHERE = re.compile(
    r"(sudo |cmake|cpack|sbatch|cc program|pip |scripts/(test|check|playground)|\S*/gpu\.sh|$)"
)

ONLY_PARSE = """
import argparse, runpy, sys
parse = argparse.ArgumentParser.parse_args
argparse.ArgumentParser.parse_args = lambda parser: sys.exit(parse(parser) is None)
sys.argv.pop(0)
sys.path.insert(0, "bench")
runpy.run_path(sys.argv[0], run_name="__main__")
sys.exit("it parsed no options")
"""


def lines_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    lines = [line.split("  #")[0].strip() for block in blocks for line in block.splitlines()]
    return [line for line in lines if not ELSEWHERE.match(line)]


def prepare(folder):
    for name in ("examples", "include"):
        (folder / name).symlink_to(ROOT / name)
    for name in ("build", "scripts", "parts"):
        (folder / name).mkdir()
    (folder / "build/examples").symlink_to(BUILD / "examples")
    for name, real in (
        ("build/backtrack", "backtrack"),
        ("build/backtrack-mpi", "backtrack-mpi"),
        ("scripts/run", "backtrack"),
    ):
        (folder / name).write_text(BRIEF.format(BUILD / real))
        (folder / name).chmod(0o755)
    for ledger in ("parts/0.db", "26.db"):  # as the jobs would leave them
        answer("count", "queens", 8, "--ledger", folder / ledger)


def can_run(line):
    if line.startswith("mpirun"):
        return HAS_MPI
    if re.search("--gpu|--device|verify queens 24", line):
        return POCL
    return "| dot" not in line or shutil.which("dot")


@pytest.mark.parametrize("page", filter(lines_of, PAGES), ids=lambda page: page.name)
def test_the_recipes_of_a_page(page, tmp_path):
    prepare(tmp_path)
    three_gpus = page.name == "gpu.md" and POCL
    settings = faulty(AS_GPU=1, POCL_DEVICES="pthread " * 3)["env"] if three_gpus else os.environ
    settings = {**settings, **MPI_ENVIRONMENT, "PATH": f"{tmp_path}/build:{os.environ['PATH']}"}
    for line in filter(can_run, lines_of(page)):
        if line.startswith("bench/"):
            with_package = {**os.environ, "PYTHONPATH": str(BUILD / "python")}
            tool(sys.executable, "-c", ONLY_PARSE, *shlex.split(line), cwd=ROOT, env=with_package)
            continue
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", "scripts/run info" if line == "scripts/run" else line],
            env=settings,
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, (line, done.stderr)


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else [""]
            slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert anchor in slugs, (page.name, target, anchor)
