#!/usr/bin/env python3
"""The baseline of best.py: a memo written by hand. It takes an example's name and its arguments."""

from __future__ import annotations

import sys
from functools import cache


def lcs(a: str, b: str) -> float:
    letters = sorted(set(a))

    @cache
    def longest(i: int, j: int) -> int:
        steps = ((a.find(letter, i), b.find(letter, j)) for letter in letters)
        return max([1 + longest(x + 1, y + 1) for x, y in steps if x >= 0 and y >= 0], default=0)

    return longest(0, 0)


def knapsack(capacity: str, *words: str) -> float:
    items = [tuple(map(int, word.split(":"))) for word in words]
    count = len(items)

    @cache
    def best(decided: int, room: int) -> float:
        if room < 0 or decided == count:
            return 0 if room >= 0 else float("-inf")
        weight, value = items[decided]
        return max(best(decided + 1, room), value + best(decided + 1, room - weight))

    return best(0, int(capacity))


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    print(lcs(*sys.argv[2:]) if sys.argv[1] == "lcs" else knapsack(*sys.argv[2:]))
