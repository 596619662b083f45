"""Perfect play, for any game, and a game of your own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _engine
from ._drawing import Picture
from ._report import Report, methods_of, report_of, warn_of_misspellings
from ._run import Budgets, Run, encoded, integer, refuse_others
from ._stream import stream

if TYPE_CHECKING:
    from typing_extensions import Unpack

NEEDED = "start moves apply"
OPTIONAL = "result score turn key horizon format parse show"

VALUES = ["loss", "draw", "win", None]  # by bt_value
RESULTS = {"loss": 0, "draw": 1, "win": 2, None: None}
MOST_MARGIN = 10**9


@dataclass(frozen=True)
class Outcome:
    """What a position or a move is worth to the player to move, with perfect play."""

    value: str | None  # "win", "loss" or "draw"; None only where a budget has ended
    plies: int | None  # None for a draw, with scores, and with value_only
    score: int | None  # the margin, in a game with scores


@dataclass(frozen=True)
class Answer(Outcome):
    """A solved position."""

    move: Any  # a best one; None if the game is over
    moves: dict[Any, Outcome]  # with each_move
    line: list[Any]  # with line: a game of perfect play
    nodes: int = field(compare=False)


class Solver:
    """Every verb takes a position, by default the start, and the budgets of any search."""

    def _subject(self, position: Any) -> object:
        raise NotImplementedError

    def _has_scores(self) -> bool:
        return False

    def _prepare(self, position: Any, given: Any) -> tuple[Run, object]:
        options = dict(given)
        run = Run(options)
        refuse_others(options)
        return run, self._subject(position)

    def _ask(self, verb: str, position: Any, options: Any, asked: object = None) -> Any:
        run, subject = self._prepare(position, options)
        return run.ask(_engine.ask_game, verb, subject, asked)

    def solve(
        self,
        position: Any = None,
        *,
        value_only: bool = False,
        each_move: bool = False,
        line: bool = False,
        **options: Unpack[Budgets],
    ) -> Answer:
        """The value and a best move. `value_only` is faster, and that move only keeps the value."""
        run, subject = self._prepare(position, options)
        scored = self._has_scores() and not value_only

        def fields(value: int, plies: int, margin: int | None) -> tuple[Any, Any, Any]:
            return VALUES[value], None if plies < 0 else plies, margin if scored else None

        def convert(found: Any) -> Answer:
            value, plies, least, most, nodes, best, moves, played = found
            each = {move: Outcome(*fields(*rest)) for move, *rest in moves}
            own = fields(value, plies, least if least == most else None)
            return Answer(*own, best, each, played, nodes)

        answer: Answer = run.ask(
            _engine.ask_game, "solve", subject, (value_only, each_move, line), convert
        )
        return answer

    def count(self, position: Any = None, **options: Unpack[Budgets]) -> int:
        """The number of positions that can be reached, with this one and the finished ones."""
        total: int = self._ask("count", position, options)
        return total

    def count_by_depth(
        self, depth: int | None = None, position: Any = None, **options: Unpack[Budgets]
    ) -> list[tuple[int, int]]:
        """For each depth from 0, the sequences of moves and the different positions."""
        last = -1 if depth is None else integer("depth", depth, 0, 2**62)
        rows: list[tuple[int, int]] = self._ask("table", position, options, last)
        return rows

    def positions(
        self, position: Any = None, **options: Unpack[Budgets]
    ) -> Iterator[tuple[Any, Outcome]]:
        """Every position that can be reached, with its outcome. All are solved before the first."""
        run, subject = self._prepare(position, options)
        scored = self._has_scores()
        found = stream(run, partial(run.ask, _engine.ask_game, "list", subject, convert=list))
        return (
            (own, Outcome(VALUES[value], None if plies < 0 else plies, margin if scored else None))
            for own, value, plies, margin in found
        )

    def tree(
        self,
        depth: int | None = None,
        position: Any = None,
        *,
        remember: bool = False,
        **options: Unpack[Budgets],
    ) -> Picture:
        """The game tree, with good and bad positions marked."""
        last = -1 if depth is None else integer("depth", depth, 0, 2**62)
        asked = (encoded(type(self).__name__), last, False, remember)
        return Picture(self._ask("tree", position, options, asked))

    def picture(self, position: Any = None) -> Picture:
        return Picture(self._ask("draw", position, {}, b""))


def read_result(given: Any) -> int | None:
    if not (given is None or isinstance(given, str)) or given not in RESULTS:
        raise ValueError(f"result() must return 'win', 'loss', 'draw' or None, not {given!r}")
    return RESULTS[given]


def read_score(given: Any) -> int | None:
    if isinstance(given, bool):
        raise TypeError(f"score() must return an integer or None, not {given!r}")
    return (
        None if given is None else integer("what score() returns", given, -MOST_MARGIN, MOST_MARGIN)
    )


def read_text(given: Any) -> str:
    if not isinstance(given, str):
        raise TypeError(f"format() must return a str, not {given!r}")
    return given


# What the engine gets in place of each method's answer.
READERS: dict[str, Callable[[Any], object]] = {
    "result": read_result,
    "score": read_score,
    "turn": lambda given: integer("what turn() returns", given, 1, 2),
    "horizon": lambda given: min(integer("what horizon() returns", given), 2**32 - 1),
    "format": read_text,
}


def wrapped(method: Callable[[Any], Any], read: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda position: read(method(position))


def refusing(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def attempt(text: str) -> Any:
        try:
            return parse(text)
        except ValueError:
            return None

    return attempt


class Game(Solver):
    """Subclass this, with these methods. Positions and moves are hashable, and not None.

    start()                the first position
    moves(position)        a player with no result and no move loses
    apply(position, move)  the next position

    These are optional: result(position) or score(position), turn(position), key(position),
    horizon(position), format(position), parse(text) and show(position).
    """

    players: tuple[str, str] = ("Player 1", "Player 2")
    most_moves = 4096

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        warn_of_misspellings(cls, f"{NEEDED} {OPTIONAL}")

    def _has_scores(self) -> bool:
        return getattr(self, "score", None) is not None

    def _subject(self, position: Any) -> object:
        table = methods_of(self, NEEDED, OPTIONAL)
        if "result" in table and "score" in table:
            raise TypeError("a game has either a result() or a score()")
        if len(self.players) != 2:
            raise ValueError(f"players must be two names, not {self.players!r}")
        for name in READERS.keys() & table.keys():
            table[name] = wrapped(table[name], READERS[name])
        if "parse" in table:
            table["parse"] = refusing(table["parse"])
        table.setdefault("format", str)
        table["position"] = table["start"]() if position is None else position
        if table["position"] is None:
            raise TypeError("start() must return the first position, not None")
        most_moves = integer("most_moves", self.most_moves, 1, 65535)
        table["settings"] = (most_moves, *map(encoded, self.players))
        return table

    def check(self, position: Any = None, *, seed: int = 0, **options: Unpack[Budgets]) -> Report:
        """Looks for mistakes in the methods, for 2 seconds or `time_limit`."""
        run, table = self._prepare(position, options)
        run.set_seed(seed)
        asked = (run.time_limit, False, getattr(self, "format", None) is None)
        run.time_limit = 0
        return report_of(run.ask(_engine.ask_game, "check", table, asked))
