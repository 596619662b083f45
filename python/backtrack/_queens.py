"""The n-queens problem."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from . import _engine
from ._report import Report
from ._run import integer
from ._search import Search

Square = tuple[int, int]

MOST_SIZE = 100_000_000
SMALL_SIZE = 12

# By bt_queens_fault_kind.
FAULTS = [
    None,
    ("empty", "row {0[0]} has no queen"),
    ("blocked", "the queen at {0} stands on a blocked square"),
    *[
        (line, f"the queens at {{0}} and {{1}} share a {line}")
        for line in ("row", "column", "diagonal")
    ],
]


class Queens(Search[int]):
    """A board of queens. A solution is the column of each row's queen.

    `given` and `blocked` are squares, as pairs (row, column). `given` may also be a dict from rows
    to columns, or the columns of the first rows, with None for an open row.
    """

    def __init__(
        self,
        size: int,
        *,
        given: Mapping[int, int] | Iterable[Square | int | None] = (),
        blocked: Iterable[Square] = (),
    ) -> None:
        self._size = integer("size", size, 0, MOST_SIZE)
        entries = given.items() if isinstance(given, Mapping) else given
        self._given = [
            self._square(entry if isinstance(entry, Iterable) else (row, entry))
            for row, entry in enumerate(entries)
            if entry is not None
        ]
        self._blocked = [self._square(square) for square in blocked]
        self._board = _engine.make_board(self._size, self._given, self._blocked)

    def _square(self, given: Any) -> Square:
        pair = tuple(given) if isinstance(given, Iterable) else ()
        if len(pair) != 2:
            raise TypeError(f"a square must be a pair (row, column), not {given!r}")
        last = self._size - 1
        return integer("a row", pair[0], 0, last), integer("a column", pair[1], 0, last)

    @property
    def size(self) -> int:
        return self._size

    def __repr__(self) -> str:
        more = [f", {n}={v}" for n, v in [("given", self._given), ("blocked", self._blocked)] if v]
        return f"Queens({self._size}{''.join(more)})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_board": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._board = _engine.make_board(self._size, self._given, self._blocked)

    def _is_small(self) -> bool:
        return self._size <= SMALL_SIZE

    def _subject(self, verb: str, options: dict[str, Any]) -> object:
        return self._board, verb in ("count", "list") and options.pop("unique", False)

    def check(self, columns: Iterable[int | None]) -> Report:
        """Whether a placement is a solution of this board, and if not, why."""
        placed = [self._square((row, c)) for row, c in enumerate(columns) if c is not None]
        own = set(placed)
        for square in self._given:
            if square not in own:
                return Report("given", f"the given queen at {square} is missing")
        kind, *squares = _engine.check_board(_engine.make_board(self._size, placed, self._blocked))
        fault = FAULTS[kind]
        return Report(fault[0], fault[1].format(*squares)) if fault else Report(None)
