#!/usr/bin/env python3
"""Makes a level of the Queens puzzle that has exactly one solution, for regions.lua.

It grows a region at random round each queen of a hidden solution. While the level has another
solution, one of that solution's squares moves to a neighbouring region.
"""

import argparse
import random
from itertools import product
from string import ascii_uppercase

import backtrack

Square = tuple[int, int]
Level = dict[Square, int]  # the region of each square


def cover_of(level: Level, size: int) -> backtrack.Cover:
    """An option for each square. Two queens touch just if they share a corner."""
    corners = list(product(range(size + 1), repeat=2))
    options = [
        [("row", r), ("column", c), ("region", region), *product((r, r + 1), (c, c + 1))]
        for (r, c), region in level.items()
    ]
    return backtrack.Cover(options, secondary=corners)


def neighbours(square: Square, size: int) -> list[Square]:
    r, c = square
    near = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
    return [(y, x) for y, x in near if 0 <= y < size and 0 <= x < size]


def is_connected(region: set[Square], size: int) -> bool:
    reached = [min(region)]
    for square in reached:
        reached += [
            near for near in neighbours(square, size) if near in region and near not in reached
        ]
    return len(reached) == len(region)


def grow(queens: list[Square], size: int, chance: random.Random) -> Level:
    level = {queen: region for region, queen in enumerate(queens)}
    while len(level) < size * size:
        square = chance.choice(list(level))
        level.setdefault(chance.choice(neighbours(square, size)), level[square])
    return dict(sorted(level.items()))


def break_rivals(level: Level, queens: list[Square], size: int, chance: random.Random) -> bool:
    """Says whether the queens have become the only solution."""
    squares = list(level)
    for _ in range(10 * size * size):
        found = [[squares[i] for i in each] for each in cover_of(level, size).solutions(limit=2)]
        if len(found) == 1:
            return True
        rival = found[found[0] == queens]
        square = chance.choice([each for each in rival if each not in queens])
        rest = {each for each in level if level[each] == level[square]} - {square}
        if is_connected(rest, size):
            level[square] = level[chance.choice(neighbours(square, size))]
    return False


def generate(size: int, chance: random.Random) -> Level:
    by_rows = {(r, c): r for r, c in product(range(size), repeat=2)}
    while True:
        hidden = cover_of(by_rows, size).solve(seed=chance.getrandbits(32))
        assert hidden is not None
        queens = [divmod(option, size) for option in hidden]
        level = grow(queens, size, chance)
        if break_rivals(level, queens, size, chance):
            return level


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=8, choices=range(4, 14))
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    level = generate(options.size, random.Random(options.seed))
    for row in range(options.size):
        print("".join(ascii_uppercase[level[row, column]] for column in range(options.size)))


if __name__ == "__main__":
    main()
