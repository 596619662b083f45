"""Exact cover."""

from __future__ import annotations

import os
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from . import _engine
from ._drawing import Picture, lines_picture
from ._run import MOST, encoded, integer, real
from ._search import Question, Search

if TYPE_CHECKING:
    from typing_extensions import Unpack

ONCE = (1, 1)
MOST_ITEMS = 500_000_000
SMALL_OPTIONS = 2000
PLAIN = frozenset([list, tuple, set, frozenset])

Range = int | tuple[int, int | None] | range


@dataclass(frozen=True)
class Coloured:
    """A use of a secondary item that other options may share, if they give it the same colour."""

    item: Hashable
    colour: Hashable

    def __str__(self) -> str:
        return f"{self.item}:{self.colour}"


def uses_of(option: Any) -> tuple[Hashable, ...]:
    if isinstance(option, Mapping):
        return tuple(k if colour is None else Coloured(k, colour) for k, colour in option.items())
    if isinstance(option, str) and len(option.split()) > 1:
        raise ValueError(f"an option is a list of items; split the text {option!r} first")
    if not isinstance(option, Iterable):
        raise TypeError(f"an option must be a list of items, not {option!r}")
    return tuple(option)


def bounds_of(item: Hashable, given: Any) -> tuple[int, int]:
    name = f"the range of {item!r}"
    if isinstance(given, range) and given.step == 1:
        given = given.start, given.stop - 1
    least, most = given if isinstance(given, (tuple, list)) and len(given) == 2 else (given, given)
    least = integer(name, least)
    return least, MOST if most is None else integer(f"the end of {name}", most, least)


def cost_of(given: Any) -> float:
    cost = real("a cost", given)
    if cost != given and hasattr(given, "__index__"):
        raise ValueError(f"a cost must be a float, or an integer within 2**53, not {given}")
    return cost


def text_of(name: bytes) -> str:
    return name.decode(errors="surrogateescape")


class Cover(Search[int]):
    """An exact cover problem. A solution is the indices of its options, in ascending order.

    Each option is a list of items, which may be any hashable values. It may also be a dict from
    items to colours, with None for no colour. An item is primary, and used exactly once, unless
    `ranges` gives it a number or a pair (least, most), or it is `secondary`, and used at most
    once. With `primary`, any other item is an error, and one that is in no option is still needed.
    """

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        ranges: Mapping[Any, Range] | None = None,
        costs: Iterable[float] | None = None,
    ) -> None:
        if isinstance(options, Mapping):
            raise TypeError("the options must be a list; for a dict, pass its values()")
        if isinstance(primary, Mapping):
            raise TypeError("primary must be a list of items; give their numbers of uses as ranges")
        self._options = tuple([tuple(o) if type(o) in PLAIN else uses_of(o) for o in options])
        self._is_closed = primary is not None
        self._declared: dict[Hashable, tuple[int, int] | None]
        self._declared = dict.fromkeys(() if primary is None else primary, ONCE)
        for item, given in (ranges or {}).items():
            self._declared[item] = bounds_of(item, given)
        optional = dict.fromkeys(secondary)
        for item in self._declared.keys() & optional.keys() if self._declared else ():
            raise ValueError(f"the item {item!r} is both primary and secondary")
        self._declared.update(optional)
        if isinstance(costs, Mapping):
            raise TypeError("costs must be a list, with a cost for each option")
        self._costs = () if costs is None else tuple(map(cost_of, costs))
        if costs is not None and len(self._costs) != len(self._options):
            raise ValueError(f"there are {len(self._options)} options but {len(self._costs)} costs")
        try:
            self._cover, unusable = self._make(named=False)
        except ValueError:
            self._cover, unusable = None, -1
        if self._cover is None:
            self._make(named=True)  # raises the error again, with the items' own names
        if unusable >= 0:
            warnings.warn(
                f"option {unusable} has no primary item, so no solution has it", stacklevel=2
            )

    def _make(self, named: bool) -> tuple[object, int]:
        taken: set[bytes] = set()

        def name(value: Hashable, number: int) -> bytes:
            made = encoded(value)
            while made in taken:
                made += b"#%d" % number
            taken.add(made)
            return made

        parts = (self._declared, self._is_closed, self._options, self._costs, Coloured)
        return _engine.make_cover(*parts, name if named else None)

    @classmethod
    def from_dlx(cls, file: str | os.PathLike[str] | IO[str] | IO[bytes]) -> Cover:
        """Reads a file in Knuth's format, or any other that the command takes."""
        if isinstance(file, (str, os.PathLike)):
            name, text = file, Path(file).read_bytes()
        else:
            name, read = getattr(file, "name", "<file>"), file.read()
            text = read.encode(errors="surrogateescape") if isinstance(read, str) else read
        items, options, costs = _engine.read_cover(text, encoded(name))
        names = [text_of(item[0]) for item in items]
        return cls(
            [
                [Coloured(names[i], text_of(c)) if c else names[i] for i, c in uses]
                for uses in options
            ],
            secondary=[name for name, item in zip(names, items) if not item[1]],
            ranges={
                name: (least, None if most > MOST_ITEMS else most)
                for name, (_, primary, least, most) in zip(names, items)
                if primary
            },
            costs=costs or None,
        )

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[int] = (),
        ranges: Mapping[int, Range] | None = None,
        costs: Iterable[float] | None = None,
    ) -> Cover:
        """Takes rows of 0s and 1s, as lists or a NumPy array. The items are the column numbers."""
        rows = matrix.tolist() if hasattr(matrix, "tolist") else list(matrix)
        if not isinstance(rows, list) or not all(hasattr(row, "__len__") for row in rows):
            raise TypeError("a matrix must have two dimensions")
        width = len(rows[0]) if rows else getattr(matrix, "shape", [0])[-1]
        for number, row in enumerate(rows):
            if len(row) != width:
                raise ValueError(f"row {number} has {len(row)} cells, and row 0 has {width}")
            if not {*row} <= {0, 1}:
                raise ValueError(
                    f"row {number} has {({*row} - {0, 1}).pop()!r}, which is not 0 or 1"
                )
        optional = {integer("a secondary column", column, 0, width - 1) for column in secondary}
        for column in ranges or ():
            integer("a column with a range", column, 0, width - 1)
        return cls(
            [[column for column, cell in enumerate(row) if cell] for row in rows],
            primary=[column for column in range(width) if column not in optional],
            secondary=sorted(optional),
            ranges=ranges,
            costs=costs,
        )

    @property
    def options(self) -> Sequence[tuple[Hashable, ...]]:
        return self._options

    def __repr__(self) -> str:
        return f"<Cover of {len(self._options)} options>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cover": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._cover = self._make(named=False)[0]

    def _is_small(self) -> bool:
        return len(self._options) <= SMALL_OPTIONS

    def _has_costs(self) -> bool:
        return bool(self._costs)

    def _subject(self, verb: str, options: dict[str, Any]) -> object:
        cover = self._make(named=True)[0] if verb in ("explain", "tree") else self._cover
        if not options:
            return cover
        last = len(self._options) - 1
        included, excluded = (
            [integer(f"an option to {name}", i, 0, last) for i in options.pop(name, ())]
            for name in ("include", "exclude")
        )
        return _engine.restrict_cover(cover, included, excluded) if included or excluded else cover

    def _picture(self, solution: tuple[int, ...], caption: str) -> Picture:
        lines = [f"{i}: {' '.join(map(str, self._options[i]))}" for i in solution]
        return lines_picture(lines or ["(no option)"], caption)

    def count_each_option(self, **options: Unpack[Question]) -> list[int]:
        """For each option, the number of solutions that have it."""
        return [count for _, count in self._table("option", options)]

    def explain(self, *, include: Iterable[int] = (), exclude: Iterable[int] = ()) -> str | None:
        """Why there is no solution, where the forced options show it; and otherwise None."""
        reason: str | None = self._ask("explain", {"include": include, "exclude": exclude}, None)
        return reason
