#!/usr/bin/env python3
"""Times hard boards beside SAT solvers, and first solutions and huge boards."""

from __future__ import annotations

import argparse
import csv
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import DEFAULT_BUILD, report

SETS = {
    "blocked 48": "blockedqueens.48.",
    "blocked 56": "blockedqueens.56.",
    "diagonals 21": "diag-21-",
}

# Each solver's words, and its exit status where there is a solution and where there is none.
SAT_SOLVERS = {
    "clasp": (["clasp", "-q"], (30, 10), (20,)),
    "CaDiCaL": (["cadical", "-q", "-n"], (10,), (20,)),
}


def timed(
    words: list[str], statuses: tuple[int, ...], cap: float, output: Path | None = None
) -> float:
    """The seconds that it took, or the cap."""
    with open(output or "/dev/null", "w") as sink:
        started = time.perf_counter()
        process = subprocess.Popen(words, stdout=sink, stderr=subprocess.PIPE)
        try:
            process.communicate(timeout=cap)
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
            return cap
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(words)} gave exit {process.returncode}")
    return time.perf_counter() - started


def greedy(size: int, rows: int) -> str:
    """The first rows, each with its queen on the leftmost safe square."""
    columns: list[int] = []
    for row in range(rows):
        attacked = {c + step * (row - r) for r, c in enumerate(columns) for step in (-1, 0, 1)}
        columns.append(min(set(range(1, size + 1)) - attacked))
    return ",".join(map(str, columns))


class Bench:
    def __init__(self, build: Path, folder: Path, cap: float) -> None:
        self.backtrack = str(build / "backtrack")
        self.folder = folder
        self.cap = cap

    def ours(self, verb: str, *words: object) -> list[str]:
        return [self.backtrack, verb, "queens", *map(str, words), "--threads", "1"]

    def csplib(self, data: Path, encoder: str, every: int) -> None:
        with open(data / "answers.tsv", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        formula = self.folder / "board.cnf"
        for name, prefix in SETS.items():
            chosen = [row for row in rows if Path(row["file"]).name.startswith(prefix)][::every]
            ours, theirs = 0.0, dict.fromkeys(SAT_SOLVERS, 0.0)
            for row in chosen:
                board = [str(data / row["file"])]
                board += (
                    [] if row["diagonals_used"] == "-" else ["--diagonals", row["diagonals_used"]]
                )
                solvable = row["answer"] == "sat"
                formula.write_bytes(subprocess.check_output([*shlex.split(encoder), *board]))
                ours += timed(self.ours("solve", *board), (int(not solvable),), 600)
                for solver, (words, yes, no) in SAT_SOLVERS.items():
                    theirs[solver] += timed(
                        [*words, str(formula)], yes if solvable else no, self.cap
                    )
            ratio = min(theirs.values()) / ours
            peers = ", ".join(f"{solver} {seconds:.1f} s" for solver, seconds in theirs.items())
            figure = f"{ours:.2f} s; {peers}: {ratio:.1f}x"
            report(f"{name}, {len(chosen)} boards", figure, "must 5x, aim 20x", ratio >= 5)

    def greedy(self) -> None:
        for size, rows, target in (
            (48, 19, "must"),
            (60, 25, "must"),
            (48, 17, "aim"),
            (60, 22, "aim"),
        ):
            seconds = timed(
                self.ours("solve", size, "--start", greedy(size, rows)), (0, 1), self.cap
            )
            report(f"greedy {size} {rows}", f"{seconds:.3f} s", f"{target} 1 s", seconds < 1)

    def first(self, largest: int) -> None:
        for size in range(20, largest + 1):
            seconds = timed(self.ours("list", size, "--limit", 1), (0,), self.cap)
            target, met = (
                ("must 5 s", seconds <= 5) if size <= 33 else ("aim minutes", seconds < self.cap)
            )
            report(f"the first solution of {size}", f"{seconds:.2f} s", target, met)

    def huge(self) -> None:
        whole, half = self.folder / "whole.txt", self.folder / "half.txt"
        seconds = timed(self.ours("solve", 10**6, "--seed", 1), (0,), 600, whole)
        report("a random solution of 10^6", f"{seconds:.2f} s", "must 1 s", seconds <= 1)
        half.write_text(
            " ".join("." if i % 2 else c for i, c in enumerate(whole.read_text().split()))
        )
        seconds = timed(self.ours("solve", half), (0,), 600)
        report("completing every other row of it", f"{seconds:.2f} s", "must 5 s", seconds <= 5)
        report(
            "checking it",
            f"{timed([self.backtrack, 'check', 'queens', str(whole)], (0,), 600):.2f} s",
        )
        for options in ("", "--seed 1"):
            seconds = timed(self.ours("solve", 10**8, *options.split()), (0,), 600)
            report(f"solve 10^8 {options}", f"{seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csplib", type=Path, help="a folder with answers.tsv and CSPLib's files")
    parser.add_argument("--encoder", help="prints DIMACS for the words FILE [--diagonals D]")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth board of a set")
    parser.add_argument(
        "--cap",
        type=float,
        default=60,
        help="the most seconds for a peer, a greedy start or a first solution",
    )
    parser.add_argument("--largest-first", type=int, default=48)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    arguments = parser.parse_args()
    if bool(arguments.csplib) != bool(arguments.encoder):
        parser.error("--csplib and --encoder go together")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.build, Path(folder), arguments.cap)
        if arguments.csplib:
            bench.csplib(arguments.csplib, arguments.encoder, arguments.every)
        bench.greedy()
        bench.huge()
        bench.first(arguments.largest_first)


if __name__ == "__main__":
    main()
