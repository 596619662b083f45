"""Drawings: what a user's `show` may give, and figures that a notebook displays."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _engine
from ._run import encoded, integer

# In the order of bt_piece, and of the bits of the marks.
PIECES = [None, "queen", "cross", "ring", "disc", "right", "down", "up"]
MARKS = ["dark", "blocked", "outside", "attacked", "rejected", "conflict"]
MOST_ROWS = 128


@dataclass(frozen=True)
class Cell:
    """A cell of a drawing, where a plain string or number is not enough."""

    text: object = ""
    piece: str | None = None  # queen, cross, ring, disc, right, down or up
    player: int = 0  # 1 or 2, for that player's colour
    tint: int = 0  # 1 to 12, for the colour of the background
    mark: str | None = None  # dark, blocked, outside, attacked, rejected or conflict


class Picture:
    """A figure, which a notebook displays."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.svg, encoding="utf-8")


def fields_of(given: object) -> tuple[bytes, int, int, int, int]:
    cell = given if isinstance(given, Cell) else Cell("" if given is None else given)
    text = str(cell.text)
    piece = cell.piece or ("queen" if text == "♛" else None)
    if piece not in PIECES or cell.mark not in [None, *MARKS]:
        raise ValueError(f"a cell's piece is one of {PIECES}, and its mark one of {MARKS}: {cell}")
    return (
        b"" if text == "." else encoded(text),
        PIECES.index(piece),
        integer("a cell's player", cell.player, 0, 2),
        integer("a cell's tint", cell.tint, 0, 12),
        1 << MARKS.index(cell.mark) if cell.mark else 0,
    )


def cells(shown: Any) -> bytes | tuple[int, int, list[tuple[object, ...]]]:
    """What `show` has returned, as the engine takes it."""
    if isinstance(shown, str):
        return encoded(shown)
    if not isinstance(shown, Iterable):
        raise TypeError(f"show() must return text or a list of rows, not {shown!r}")
    rows = [list(row) if isinstance(row, Iterable) else [row] for row in shown]
    found = [(y, x, *fields_of(cell)) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    return len(rows), max(map(len, rows), default=0), found  # type: ignore[return-value]


def lines_picture(lines: list[str], caption: str) -> Picture:
    if len(lines) > MOST_ROWS:
        lines = [*lines[: MOST_ROWS - 1], f"and {len(lines) - MOST_ROWS + 1} more"]
    text = "\n".join(line.replace("\n", " ")[:200] for line in lines)
    return Picture(_engine.draw_lines(encoded(text), encoded(caption)))
