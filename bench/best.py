#!/usr/bin/env python3
"""Times the search for the best solution, beside a memo written by hand in Python."""

from __future__ import annotations

import argparse
import random
import sys
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report, time_once

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"
QUICK = [
    "solve slide.lua 867254301",
    "solve jugs.lua",
    "solve jugs.lua 50 61 83 97",
    "count chain.lua 15 --optimal",
]


def instances() -> dict[str, list[str]]:
    chance = random.Random(1)
    return {
        "lcs": ["".join(chance.choices("ACGT", k=1000)) for _ in range(2)],
        "knapsack": [
            "2500",
            *(f"{chance.randint(1, 50)}:{chance.randint(1, 50)}" for _ in range(200)),
        ],
    }


def compare(backtrack: str, name: str, words: list[str], repeats: int) -> None:
    baseline = Command([sys.executable, str(HERE / "memoised.py"), name, *words], "")
    cost = time_once(baseline).printed.strip()
    solve = [backtrack, "solve", str(EXAMPLES / f"{name}.lua"), *words, "--json", "--threads"]
    variants = [["1"], ["2"], ["1", "--memory", "16M"]]
    python, one, two, small = race(
        [baseline, *(Command([*solve, *more], f"{cost},") for more in variants)], repeats
    )
    ratio = one.seconds / python.seconds
    report(
        name, f"{one.seconds:.2f} s, {python.seconds:.2f} s: {ratio:.2f}x", "at most 2x", ratio <= 2
    )
    share = one.peak_megabytes / python.peak_megabytes
    figure = f"{one.peak_megabytes:.0f} MB, {python.peak_megabytes:.0f} MB: {share:.2f}x"
    report(f"{name}, memory", figure, "at most 1x", share <= 1)
    report(f"{name}, two threads", f"{one.seconds / two.seconds:.2f} times as fast")
    report(f"{name}, --memory 16M", f"{small.seconds / one.seconds:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    backtrack = str(arguments.build / "backtrack")
    for name, words in instances().items():
        compare(backtrack, name, words, arguments.repeats)
    for line in QUICK:
        verb, script, *rest = line.split()
        words = [backtrack, verb, str(EXAMPLES / script), *rest, "--json", "--threads", "1"]
        (timing,) = race([Command(words)], arguments.repeats)
        report(line, f"{timing.seconds:.3f} s")


if __name__ == "__main__":
    main()
