#!/usr/bin/env python3
"""Times the game solvers on one thread beside peers, or beside the yardstick."""

from __future__ import annotations

import argparse
import math
import shlex
import sys
import tempfile
from pathlib import Path

from measure import DEFAULT_BUILD, YARDSTICK_SECONDS, Command, race, report, yardstick_command
from pons import expected_line

GAMESMAN_SECONDS = 11.0

# How many positions of each set, and the faster peer's milliseconds for each on that core.
SETS = {
    "Test_L2_R2": (1000, 3.5),
    "Test_L1_R1": (1000, 0.44),
    "Test_L1_R2": (100, 150.0),
    "Test_L1_R3": (10, 1641.0),
}


class Bench:
    def __init__(self, build: Path, repeats: int) -> None:
        self.backtrack = str(build / "backtrack")
        self.yardstick = yardstick_command(build)
        self.repeats = repeats

    def command(self, line: str, answer: str | None, stdin: Path | None = None) -> Command:
        return Command([self.backtrack, *line.split(), "--threads", "1"], answer, stdin)

    def connect4_set(self, path: Path, peers: list[str], scratch: Path) -> float:
        count, milliseconds = SETS[path.name]
        expected = [expected_line(line) for line in path.read_text().splitlines()[:count]]
        scratch.write_text("".join(line.split()[0] + "\n" for line in expected))
        solve = self.command("solve connect4 --positions - --memory 1G", "win", scratch)
        others = [Command(shlex.split(peer), stdin=scratch) for peer in peers] or [self.yardstick]
        ours, *theirs = race([solve, *others], self.repeats)
        if ours.printed.splitlines() != expected:
            sys.exit(f"a wrong answer in {path}")
        best = min(run.seconds for run in theirs)
        peer = 1000 * best / count if peers else milliseconds * best / YARDSTICK_SECONDS
        own = 1000 * ours.seconds / count
        report(
            f"connect4 {path.name}, each", f"{own:.4g} ms against {peer:.4g} ms: {peer / own:.2f}x"
        )
        return peer / own

    def connect4(self, folder: Path, peers: list[str]) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            ratios = [self.connect4_set(folder / name, peers, Path(scratch, name)) for name in SETS]
        mean = math.prod(ratios) ** (1 / len(ratios))
        name = "the faster peer" if peers else "peers (scaled)"
        report(f"connect4, mean, {name}", f"{mean:.2f}x", "must 1x, aim 2x", mean >= 1)

    def sugar_list(self, peer: str | None) -> None:
        other = Command(shlex.split(peer)) if peer else self.yardstick
        ours, theirs = race([self.command("list sugar 4", None), other], self.repeats)
        seconds = theirs.seconds * (1 if peer else GAMESMAN_SECONDS / YARDSTICK_SECONDS)
        ratio = seconds / ours.seconds
        name = "the peer" if peer else "GamesmanOne (scaled)"
        figure = f"{ours.seconds:.2f} s against {seconds:.2f} s: {ratio:.1f}x"
        report(f"list sugar 4, {name}", figure, "must 10x", ratio >= 10)

    def sugar_solve(self, arguments: str, gibibytes: int, most: int | None) -> None:
        solve = self.command(f"solve sugar {arguments} --memory {gibibytes}G", "win")
        ours, yardstick = race([solve, self.yardstick], self.repeats)
        ratio = ours.seconds / yardstick.seconds
        figure = f"{ours.seconds:.2f} s: {ratio:.1f} yardsticks, {ours.peak_megabytes:.0f} MB"
        met = ours.peak_megabytes <= 1024 * gibibytes and (most is None or ratio <= most)
        target = f"must {most}, {gibibytes} GiB" if most else f"aim {gibibytes} GiB"
        report(f"sugar {arguments}: {ours.printed.strip()}", figure, target, met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connect4", type=Path, help="the folder of Pascal Pons's test sets")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        help="a command that scores Connect Four positions on its standard input; repeatable",
    )
    parser.add_argument("--sugar-peer", help="a command that solves all of the 4x4 sugar game")
    parser.add_argument("--large", action="store_true", help="also sugar 6's distance, in 17 GB")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    arguments = parser.parse_args()
    bench = Bench(arguments.build, arguments.repeats)
    if arguments.connect4:
        bench.connect4(arguments.connect4, arguments.peer)
    bench.sugar_list(arguments.sugar_peer)
    bench.sugar_solve("5", 1, 15)
    bench.sugar_solve("6 --value-only", 4, 60)
    if arguments.large:
        bench.sugar_solve("6", 20, None)


if __name__ == "__main__":
    main()
