#!/usr/bin/env python3
"""Exact cover against the fastest peer on each instance of make_cover.py, and how it scales."""

from __future__ import annotations

import argparse
import shlex
import statistics
import tempfile
from pathlib import Path

from make_cover import INSTANCES, Problem, render
from measure import DEFAULT_BUILD, YARDSTICK_SECONDS, Command, race, report, yardstick_command

# The fastest peer's seconds, on the machine where the yardstick was set.
PEER_SECONDS = {
    "pentomino-6x10": 6.05,
    "pentacube-2x3x10": 0.72,
    "skolem-13": 5.13,
    "queens-14": 0.86,
    "sparse-band": 0.96,
    "macmahon-3x5": 3.09,
    "word-square-4": 2.75,
    "dominate-8x8": 4.13,
    "cubic-10": 2.32,
}
REPEATS = 3


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.folder = folder

    def write(self, name: str, problem: Problem) -> None:
        (self.folder / name).write_text(render(name, problem))

    def ours(self, verb: str, name: str, answer: int | None, threads: int = 1) -> Command:
        words = [self.build / "backtrack", verb, "cover", self.folder / name, "--threads", threads]
        return Command(list(map(str, words)), None if answer is None else str(answer))

    def against_peers(self, peers: dict[str, str]) -> None:
        scale = race([yardstick_command(self.build)], REPEATS)[0].seconds / YARDSTICK_SECONDS
        ratios = []
        for name, seconds in PEER_SECONDS.items():
            self.write(name, INSTANCES[name].build())
            answer = INSTANCES[name].solutions
            commands = [self.ours("count", name, answer)]
            if name in peers:
                commands.append(Command(shlex.split(peers[name]), str(answer), self.folder / name))
            ours, *peer = race(commands, REPEATS)
            theirs = peer[0].seconds if peer else seconds * scale
            ratios.append(theirs / ours.seconds)
            figure = f"{ours.seconds:.3f} s against {theirs:.2f} s: {ratios[-1]:.1f}x"
            report(name if peer else f"{name} (peer estimated)", figure)
        mean = statistics.geometric_mean(ratios)
        report("geometric mean", f"{mean:.1f}x", "5x, aim 10x", mean >= 5)
        report("the worst", f"{min(ratios):.1f}x", "2x, aim 5x", min(ratios) >= 2)

    def threads_and_listing(self, name: str) -> None:
        answer = INSTANCES[name].solutions
        commands = [self.ours("count", name, answer, threads) for threads in (1, 2)]
        one, two, listed = race([*commands, self.ours("list", name, None)], 2 * REPEATS)
        gain = one.seconds / two.seconds
        report(f"{name}, two threads", f"{gain:.2f}x one", "1.8x", gain >= 1.8)
        report(f"{name}, list", f"{listed.seconds / one.seconds:.2f}x the time of count")

    def loading(self, options: int) -> None:
        """The last item is in no option, so the search ends at once."""
        items = options // 10
        with open(self.folder / "large", "w") as file:
            print(*(f"item{i}" for i in range(items + 1)), file=file)
            for n in range(options):
                print(*(f"item{(n * 7919 + k * k) % items}" for k in range(5)), file=file)
        (timing,) = race([self.ours("count", "large", 0)], REPEATS)
        report(
            f"loading {options:,} options",
            f"{timing.seconds:.3f} s, {timing.peak_megabytes:.0f} MB",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument(
        "--peer",
        nargs=2,
        action="append",
        default=[],
        metavar=("INSTANCE", "COMMAND"),
        help="a command that reads the instance on standard input, and prints its count",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build, Path(folder))
        for size in (100_000, 1_000_000):
            bench.loading(size)
        bench.against_peers(dict(options.peer))
        for name in ("pentomino-6x10", "skolem-13", "queens-14", "sparse-band"):
            bench.threads_and_listing(name)


if __name__ == "__main__":
    main()
