"""The built-in games. Their positions and moves are texts, as the command writes them."""

from __future__ import annotations

from typing import Any

from . import _engine
from ._game import Solver
from ._run import encoded, integer


class BuiltIn(Solver):
    """It keeps what it has learnt, so later positions are solved faster."""

    def __init__(self, name: str, **sizes: int) -> None:
        self._sizes = tuple(integer(what, size, 0, 10**6) for what, size in sizes.items())
        self._game = _engine.make_game(name, *self._sizes)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, self._sizes))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._sizes

    def _subject(self, position: Any) -> object:
        if position is not None and not isinstance(position, str):
            raise TypeError(f"a position of {self!r} is a str, not {position!r}")
        return self._game, encoded(position or "")

    def _children(self, position: str | None) -> dict[str, str]:
        return dict(self._ask("children", position, {})[1])

    def start(self) -> str:
        text: str = self._ask("children", None, {})[0]
        return text

    def moves(self, position: str | None = None) -> list[str]:
        """None are left once the game is over."""
        return list(self._children(position))

    def apply(self, position: str | None, move: str) -> str:
        children = self._children(position)
        if move not in children:
            raise ValueError(f"{move!r} is not one of the moves {list(children)}")
        return children[move]


class Connect4(BuiltIn):
    """A position is the columns played, counted from 1, such as "4453"."""

    def __init__(self, width: int = 7, height: int = 6, line: int = 4) -> None:
        super().__init__("connect4", width=width, height=height, line=line)


class TicTacToe(BuiltIn):
    """A position is the rows and the turn, such as "x.o/.x./.../o"."""

    def __init__(self, width: int = 3, height: int = 3, line: int = 3) -> None:
        super().__init__("tictactoe", width=width, height=height, line=line)


class Dodgem(BuiltIn):
    """A position is the rows and the turn, such as "x../x../.oo/x"."""

    def __init__(self, size: int = 3) -> None:
        super().__init__("dodgem", size=size)


class Sugar(BuiltIn):
    """The sugar-packet game. A position is such as "1,0,0/2,0,0/H"."""

    def __init__(self, size: int = 3) -> None:
        super().__init__("sugar", size=size)
