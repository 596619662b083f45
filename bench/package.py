#!/usr/bin/env python3
"""The Python package: a small puzzle, a large cover against xcover, and a Problem."""

from __future__ import annotations

import argparse
import importlib
import timeit
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import backtrack
from make_cover import INSTANCES
from measure import report

LEVEL = "AAABBBBCC ADDBBBCCC ADDEEECCC DDDEEEFFF GGDEEFFFF GGGHHHFFF GGGHHHIII GGHHHIIII GHHHHIIII"


def race(calls: list[Callable[[], object]], repeats: int, number: int = 1) -> list[float]:
    """The best seconds of each, in turns."""
    rounds = [
        [timeit.timeit(call, number=number) / number for call in calls] for _ in range(repeats)
    ]
    return [min(times) for times in zip(*rounds)]


def small_puzzle() -> None:
    corners = list(product(range(10), repeat=2))
    options = [
        [("row", r), ("column", c), region, *product((r, r + 1), (c, c + 1))]
        for r, row in enumerate(LEVEL.split())
        for c, region in enumerate(row)
    ]
    (seconds,) = race([lambda: backtrack.Cover(options, secondary=corners).count(limit=2)], 9, 200)
    report(
        "a 9x9 puzzle, built and counted to 2",
        f"{1e3 * seconds:.3f} ms",
        "0.3 ms, aim 0.1",
        seconds < 3e-4,
    )


def large_cover(xcover: Any) -> None:
    instance = INSTANCES["pentacube-2x3x10"]
    primary, secondary, options = instance.build()

    def ours() -> backtrack.Cover:
        return backtrack.Cover(options, primary=primary, secondary=secondary)

    calls: list[Callable[[], object]] = [
        lambda: ours().count(threads=1),
        lambda: sum(1 for _ in ours().solutions()),
    ]
    if xcover:
        calls.append(lambda: sum(1 for _ in xcover.covers(options, primary, secondary)))
    assert all(call() == instance.solutions for call in calls)  # and numba compiles
    counting, iterating, *peer = race(calls, 5)
    for name, seconds, floor in ("counting", counting, 5), ("iterating", iterating, 3):
        ratio = "".join(f" against {each:.2f} s: {each / seconds:.1f}x" for each in peer)
        met = peer[0] >= floor * seconds if peer else None
        report(f"pentacube-2x3x10, {name}", f"{seconds:.3f} s{ratio}", f"{floor}x", met)


class Sums(backtrack.Problem):
    """Rules that do next to nothing."""

    def start(self) -> int:
        return 27

    def choices(self, left: int) -> list[int]:
        return [1, 2]

    def apply(self, left: int, term: int) -> int | None:
        return left - term if term <= left else None

    def solved(self, left: int) -> bool:
        return left == 0


class Queens(backtrack.Problem):
    def start(self) -> tuple[int, ...]:
        return ()

    def choices(self, queens: tuple[int, ...]) -> range:
        return range(9 if len(queens) < 9 else 0)

    def apply(self, queens: tuple[int, ...], column: int) -> tuple[int, ...] | None:
        for gap, other in enumerate(queens, 1):
            if other == column or abs(other - column) == gap:
                return None
        return (column, *queens)

    def solved(self, queens: tuple[int, ...]) -> bool:
        return len(queens) == 9


def recursion(rules: Any, state: object) -> int:
    total = 1 if rules.solved(state) else 0
    for choice in rules.choices(state):
        after = rules.apply(state, choice)
        if after is not None:
            total += recursion(rules, after)
    return total


def problems() -> None:
    both: list[Sums | Queens] = [Sums(), Queens()]
    for rules in both:
        direct = partial(recursion, rules, rules.start())
        assert rules.count() == direct()
        ours, theirs = race([rules.count, direct], 7)
        figure = f"{ours:.3f} s against {theirs:.3f} s: {ours / theirs:.2f}x"
        report(f"a Problem, {type(rules).__name__}", figure, "at most 1.5x", ours <= 1.5 * theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--xcover", action="store_true", help="it can be imported")
    options = parser.parse_args()
    small_puzzle()
    large_cover(importlib.import_module("xcover") if options.xcover else None)
    problems()


if __name__ == "__main__":
    main()
