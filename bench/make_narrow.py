#!/usr/bin/env python3
"""Write an exact cover that has far more solutions than distinct subproblems, or a rota."""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Callable, Iterable
from itertools import permutations, product

from make_cover import Problem, cell_name, render

Cell = tuple[int, int]


def grid(rows: int, columns: int) -> list[Cell]:
    return list(product(range(rows), range(columns)))


def tilings(side: int, shapes: Iterable[list[Cell]]) -> Problem:
    cells = grid(side, side)
    placed = ([(r + y, c + x) for y, x in shape] for shape in shapes for r, c in cells)
    inside = [piece for piece in placed if all(r < side and c < side for r, c in piece)]
    return Problem([*map(cell_name, cells)], [], [[*map(cell_name, piece)] for piece in inside])


def trominoes(side: int) -> Problem:
    square = grid(2, 2)
    return tilings(side, ([cell for cell in square if cell != gap] for gap in square))


def grid_edges(rows: int, columns: int) -> list[tuple[Cell, Cell]]:
    cells = grid(rows, columns)
    return [((r, c), (r, c - 1)) for r, c in cells if c] + [
        ((r, c), (r - 1, c)) for r, c in cells if r
    ]


def colourings(side: int) -> Problem:
    """Proper 3-colourings of a grid: a primary item for each edge, and colours on the vertices."""
    edges = sorted(grid_edges(side, side))
    options = [
        [f"e{i}", f"{cell_name(u)}:{first}", f"{cell_name(v)}:{second}"]
        for i, (u, v) in enumerate(edges)
        for first, second in permutations("rgb", 2)
    ]
    return Problem(
        [f"e{i}" for i in range(len(edges))], [*map(cell_name, grid(side, side))], options
    )


def stints(days: int) -> Problem:
    """Stints of one to three days, with one to three people needed each day."""
    needs = ["1", "1:2", "2", "2:3", "2"]
    spans = [range(day, day + length) for day in range(days) for length in (1, 1, 2, 3)]
    options = [[f"d{day}" for day in stint] for stint in spans if stint.stop <= days]
    return Problem([f"{needs[day % 5]}|d{day}" for day in range(days)], [], options)


def pieces(edges: list[tuple[str, str]], smallest: int, largest: int) -> Problem:
    """Partitions of a graph into connected pieces."""
    near: dict[str, set[str]] = {}
    for u, v in edges:
        near.setdefault(u, set()).add(v)
        near.setdefault(v, set()).add(u)
    options: list[list[str]] = []
    grown = {frozenset([v]) for v in near}
    for size in range(1, largest + 1):
        if size >= smallest:
            options += sorted(sorted(piece) for piece in grown)
        grown = {piece | {w} for piece in grown for v in piece for w in near[v] - piece}
    return Problem([*near], [], options)


def tree(size: int) -> Problem:
    return pieces([(f"v{(i - 1) // 2}", f"v{i}") for i in range(1, size)], 1, 3)


def districts(rows: int, columns: int) -> Problem:
    return pieces([(cell_name(u), cell_name(v)) for u, v in grid_edges(rows, columns)], 4, 12)


NARROW: dict[str, Callable[[], Problem]] = {
    "domino-20": lambda: tilings(20, [[(0, 0), (0, 1)], [(0, 0), (1, 0)]]),
    "tromino-12": lambda: trominoes(12),
    "colouring-12": lambda: colourings(12),
    "rota-200": lambda: stints(200),
    "tree-200": lambda: tree(200),
    "districts-4x5": lambda: districts(4, 5),
}

# The dominoes agree with Kasteleyn's formula. The rota is from one program, and the rest from two.
COUNTS = {
    "domino-20": "1269984011256235834242602753102293934298576249856",
    "tromino-12": "2033502499954",
    "colouring-12": "198475392061658571459051861720",
    "rota-200": "3304732489087663380023446967460457589674894646290861782490103543"
    "08472680179205537262328370385822170021049601781992580664419420701",
    "tree-200": "91631813391314913849151616394103966458696677704323",
    "districts-4x5": "39365",
}


def rota(days: int, costs: bool = False) -> Problem:
    """Six nurses share two early shifts, a late and a night each day, evenly.

    Nobody works twice in a day, or takes an early or late shift after a night. A cost is a dislike.
    """
    nurses, needs = ["ann", "bob", "cy", "di", "ed", "flo"], {"early": 2, "late": 1, "night": 1}
    dislikes = random.Random(1)
    options = [
        [f"{shift}{day}", nurse, f"{nurse}.day{day}", f"{nurse}.rest{day + (shift == 'night')}"]
        + ([f"|{dislikes.randrange(10)}"] if costs else [])
        for day, shift, nurse in product(range(days), needs, nurses)
    ]
    least, most = 4 * days // 6, -(-4 * days // 6)
    shifts = [f"{needs[shift]}|{shift}{day}" for day, shift in product(range(days), needs)]
    once = [
        f"{n}.{kind}{day}" for n, day, kind in product(nurses, range(days + 1), ("day", "rest"))
    ]
    return Problem(shifts + [f"{least}:{most}|{nurse}" for nurse in nurses], once, options)


def shuffled(problem: Problem, seed: int) -> Problem:
    chance = random.Random(seed)
    primary, secondary, options = problem
    return Problem(
        chance.sample(primary, len(primary)),
        chance.sample(secondary, len(secondary)),
        chance.sample(options, len(options)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("name", nargs="?", choices=list(NARROW))
    choice.add_argument("--rota", type=int, metavar="DAYS")
    parser.add_argument("--costs", action="store_true", help="for a rota")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="items and options")
    arguments = parser.parse_args()
    problem = NARROW[arguments.name]() if arguments.name else rota(arguments.rota, arguments.costs)
    if arguments.shuffle is not None:
        problem = shuffled(problem, arguments.shuffle)
    sys.stdout.write(render(arguments.name or "rota", problem))


if __name__ == "__main__":
    main()
