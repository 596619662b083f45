#!/usr/bin/env python3
"""Measures the ledger, MPI and the memory of large boards, and compares estimates with counts."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from measure import DEFAULT_BUILD, Command, race, report, time_once

# OEIS A000170.
SOLUTIONS = {
    19: "4968057848",
    20: "39029188884",
    21: "314666222712",
    22: "2691008701644",
    23: "24233937684440",
    24: "227514171973736",
}

# Its units are the shortest, so it shows the most of any cost for each unit.
JOIN = ["--scheme", "half-boards"]


class Bench:
    def __init__(self, build: Path, folder: Path, repeats: int) -> None:
        self.backtrack = str(build / "backtrack")
        self.mpi = str(build / "backtrack-mpi")
        self.folder = folder
        self.repeats = repeats

    def ask(self, *words: object) -> Any:
        line = [self.backtrack, *map(str, words), "--json"]
        return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)

    def ledger(self) -> None:
        for threads in "1", "2":
            count = [self.backtrack, "count", "queens", "19", "--threads", threads, *JOIN]
            fresh = ["sh", "-c", '"$@" --ledger "$0" && rm "$0"', str(self.folder / "19.db")]
            plain, kept = race(
                [Command(w, SOLUTIONS[19]) for w in (count, fresh + count)], self.repeats
            )
            cost = kept.seconds / plain.seconds - 1
            figure = f"{kept.seconds:.2f} s against {plain.seconds:.2f} s: {cost:+.1%}"
            report(f"count 19 with a ledger, --threads {threads}", figure, "must 2%", cost < 0.02)

    def ranks(self) -> None:
        count = [self.mpi, "count", "queens", "20", "--threads", "1", *JOIN]
        lines = [["mpirun", "-n", ranks, *count] for ranks in "12"]
        one, two = race([Command(line, SOLUTIONS[20]) for line in lines], self.repeats)
        ratio = one.seconds / two.seconds
        figure = f"{two.seconds:.1f} s against {one.seconds:.1f} s: {ratio:.2f}x"
        report("count 20, two ranks against one", figure, "must 1.8x", ratio >= 1.8)

    def memory(self) -> None:
        for size, shards in (24, 1500), (28, 100000):
            book = str(self.folder / f"{size}.db")
            options = [
                "--scheme",
                "colours",
                "--shard",
                f"0/{shards}",
                "--ledger",
                book,
                "--memory",
                "1G",
                "--threads",
                "2",
            ]
            run = time_once(Command([self.backtrack, "count", "queens", str(size), *options]))
            made = self.ask("status", book)
            each = made["thread_seconds"] / made["done"]
            figure = f"{made['done']} units of {each:.0f} s, in {run.peak_megabytes:.0f} MB"
            report(
                f"count {size}, two threads, --memory 1G",
                figure,
                "must 1024 MB",
                run.peak_megabytes <= 1024,
            )

    def estimate(self, size: int, seconds: int) -> tuple[float, float]:
        """The seconds of one core, with two at work, and their relative error."""
        made = self.ask("estimate", "queens", size, "--time-limit", seconds, "--threads", 2)
        return 2 * made["seconds"], made["seconds_error"] / made["seconds"]

    def check(self, sizes: list[int]) -> None:
        for size in sizes:
            guess, error = self.estimate(size, 20)
            count = [self.backtrack, "count", "queens", str(size), "--threads", "2"]
            real = 2 * time_once(Command(count, SOLUTIONS[size])).seconds
            figure = f"{guess:.0f} core-s +- {error:.0%} against {real:.0f}: {guess / real:.2f}x"
            report(f"estimate {size} against the count", figure)


def main() -> None:
    parts = ["ledger", "ranks", "memory", "check"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--check-sizes", type=int, nargs="+", default=[20, 21, 22], choices=SOLUTIONS
    )
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.build) as folder:
        bench = Bench(arguments.build, Path(folder), arguments.repeats)
        for part in arguments.only:
            getattr(bench, part)(*[arguments.check_sizes] * (part == "check"))


if __name__ == "__main__":
    main()
