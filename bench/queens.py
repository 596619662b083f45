#!/usr/bin/env python3
"""Times the queens counter and lister beside a peer, or beside the yardstick."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from measure import (
    DEFAULT_BUILD,
    YARDSTICK_SECONDS,
    Command,
    race,
    report,
    time_once,
    yardstick_command,
)

# OEIS A000170, to check every answer.
SOLUTIONS = {
    15: "2279184",
    16: "14772512",
    17: "95815104",
    18: "666090624",
    19: "4968057848",
    20: "39029188884",
    21: "314666222712",
}

# Kluev's counter as a multiple of `yardstick 15`, both measured on one Zen 3 core.
KLUEV_IN_YARDSTICKS = {
    16: 0.30 / YARDSTICK_SECONDS,
    17: 3.2 / YARDSTICK_SECONDS,
    18: 7.3 / YARDSTICK_SECONDS,
    19: 90 / YARDSTICK_SECONDS,
    20: 465 / YARDSTICK_SECONDS,
}


class Bench:
    def __init__(self, build: Path, options: list[str], repeats: int) -> None:
        self.backtrack = str(build / "backtrack")
        self.yardstick = yardstick_command(build)
        self.options = options
        self.repeats = repeats

    def count(self, size: int, threads: int) -> Command:
        words = [self.backtrack, "count", "queens", str(size), "--threads", str(threads)]
        return Command(words + self.options, SOLUTIONS[size])

    def against_peer(self, size: int, peer: str | None) -> None:
        other = self.yardstick
        if peer:
            other = Command(shlex.split(peer.replace("{n}", str(size))), SOLUTIONS[size])
        ours, theirs = race([self.count(size, 1), other], self.repeats)
        if not peer and size not in KLUEV_IN_YARDSTICKS:
            report(f"count {size}, one thread", f"{ours.seconds:.2f} s")
            return
        seconds = theirs.seconds * (1 if peer else KLUEV_IN_YARDSTICKS[size])
        ratio = seconds / ours.seconds
        name = "the peer" if peer else "Kluev (scaled)"
        figure = f"{ours.seconds:.2f} s against {seconds:.2f} s: {ratio:.1f}x"
        report(f"count {size}, one thread, {name}", figure, "must 6x, aim 10x", ratio >= 6)

    def two_threads(self) -> None:
        one, two = race([self.count(19, 1), self.count(19, 2)], self.repeats)
        ratio = one.seconds / two.seconds
        figure = f"{two.seconds:.2f} s against {one.seconds:.2f} s: {ratio:.2f}x"
        report("count 19, two threads against one", figure, "must 1.8x", ratio >= 1.8)

    def memory(self) -> None:
        run = time_once(self.count(20, 2))
        figure = f"{run.peak_megabytes:.0f} MB, in {run.seconds:.1f} s"
        report(
            "count 20, two threads, peak memory", figure, "must 512 MB", run.peak_megabytes <= 512
        )

    def listing(self) -> None:
        words = [self.backtrack, "list", "queens", "15", "--threads", "1"]
        ours, yardstick = race([Command(words), self.yardstick], self.repeats)
        ratio = ours.seconds / yardstick.seconds
        figure = f"{ours.seconds:.2f} s against {yardstick.seconds:.2f} s: {ratio:.2f}x"
        report("list 15, one thread, in yardsticks", figure, "must 3x, aim 1x", ratio <= 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="a command that counts on one thread; {n} is the size")
    parser.add_argument("--sizes", type=int, nargs="*", default=[17, 18, 19, 20], choices=SOLUTIONS)
    parser.add_argument("--counts-only", action="store_true", help="skip threads, memory and list")
    parser.add_argument("--kernel", help="default: the one that backtrack chooses")
    parser.add_argument("--scheme", help="default: the one that backtrack chooses")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    arguments = parser.parse_args()
    options = ["--kernel", arguments.kernel] if arguments.kernel else []
    options += ["--scheme", arguments.scheme] if arguments.scheme else []
    bench = Bench(arguments.build, options, arguments.repeats)
    for size in arguments.sizes:
        bench.against_peer(size, arguments.peer)
    if not arguments.counts_only:
        bench.two_threads()
        bench.memory()
        bench.listing()


if __name__ == "__main__":
    main()
