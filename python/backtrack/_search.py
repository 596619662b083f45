"""The verbs that covers, boards and problems share."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _engine
from ._drawing import Picture
from ._run import Budgets, Run, encoded, integer, real, refuse_others, whole_if_possible
from ._stream import stream

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

Choice = TypeVar("Choice")


class Question(Budgets, total=False):
    """Which solutions are wanted. Each subject takes those that mean something for it."""

    min_cost: float | None
    max_cost: float | None
    optimal: bool
    include: Iterable[int]
    exclude: Iterable[int]
    unique: bool


class Solution(tuple[Choice, ...]):
    """A tuple of choices, which also has a `cost` and draws itself in a notebook."""

    cost: float | None = None
    _source: Search[Choice] | None = None

    def picture(self) -> Picture:
        if self._source is None:
            raise ValueError("a solution that has been pickled cannot draw itself")
        return self._source._picture(self, "" if self.cost is None else f"cost {self.cost}")

    def _repr_svg_(self) -> str | None:
        try:
            return self.picture().svg
        except ValueError:  # too large to draw, so the notebook shows its text
            return None

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (tuple(self),), {"cost": self.cost}


@dataclass(frozen=True)
class Estimate:
    """The size of a search, from random probes. Each error is one standard error."""

    solutions: float | None  # None if no probe met one
    solutions_error: float | None
    nodes: float
    nodes_error: float
    seconds: float  # that a count would take
    seconds_error: float
    seconds_at_most: bool  # the count remembers subproblems, and may take far less
    probes: int
    hits: int


def magnitude(value: float, exponent: int) -> float:
    """An int where it may be too large for a float."""
    return round(value * 10**15) * int(10 ** (exponent - 15)) if exponent else value


def estimate_of(answer: Any) -> Estimate:
    *guesses, counted, at_most, probes, hits = answer
    figures: list[Any] = [magnitude(*size) for guess in guesses for size in guess]
    if not hits and not counted:
        figures[:2] = None, None
    return Estimate(*[*figures, bool(at_most), probes, hits])


class Search(Generic[Choice]):
    """Every verb also takes `threads`, `memory`, `time_limit` and `progress`."""

    def _subject(self, verb: str, options: dict[str, Any]) -> object:
        """What the engine searches. It takes the options that it knows out of `options`."""
        raise NotImplementedError

    def _picture(self, solution: tuple[Choice, ...], caption: str) -> Picture:
        return Picture(self._ask("draw", {}, (tuple(solution), encoded(caption))))

    def _is_small(self) -> bool:
        return False

    def _has_costs(self) -> bool:
        return False

    def _read_costs(self, run: Run, options: dict[str, Any]) -> None:
        if (least := options.pop("min_cost", None)) is not None:
            run.least_cost = real("min_cost", least)
        if (most := options.pop("max_cost", None)) is not None:
            run.most_cost = real("max_cost", most)
        run.optimal = bool(options.pop("optimal", False))
        if (run.optimal or least is not None or most is not None) and not self._has_costs():
            raise ValueError(
                f"the question is about costs, and this {type(self).__name__} has none"
            )

    def _prepare(self, verb: str, given: Any, costs: bool = True) -> tuple[Run, object]:
        options = dict(given)
        run = Run(options)
        if options and costs:
            self._read_costs(run, options)
        subject = self._subject(verb, options)
        refuse_others(options)
        return run, subject

    def _ask(self, verb: str, options: Any, asked: object) -> Any:
        run, subject = self._prepare(verb, options, costs=False)
        return run.ask(_engine.ask_problem, verb, subject, asked)

    def _solution(self, found: tuple[tuple[Choice, ...], float | None]) -> Solution[Choice]:
        made = Solution(found[0])
        made._source = self
        if found[1] is not None:
            made.cost = whole_if_possible(found[1])
        return made

    def count(self, limit: int | None = None, **options: Unpack[Question]) -> int:
        """The number of solutions, or `limit` if there are that many."""
        run, subject = self._prepare("count", options)
        if limit is not None and not (limit := integer("limit", limit)):
            return 0
        run.limit = limit or 0
        total: int = run.ask(_engine.ask_problem, "count", subject, None, None, self._is_small())
        return total

    def solutions(
        self, limit: int | None = None, **options: Unpack[Question]
    ) -> Iterator[Solution[Choice]]:
        """A lazy iterator. It uses one thread unless told otherwise, so its order is fixed."""
        run, subject = self._prepare("list", {**options, "threads": options.get("threads") or 1})
        if limit is not None and not (limit := integer("limit", limit)):
            return iter(())
        run.limit = limit or 0
        found = stream(run, partial(run.ask, _engine.ask_problem, "list", subject, convert=list))
        return (self._solution(each) for each in found)

    def solve(
        self, *, seed: int | None = None, **options: Unpack[Question]
    ) -> Solution[Choice] | None:
        """One solution, and the best if there are costs; or None. A seed gives a random one."""
        run, subject = self._prepare("solve", options)
        run.set_seed(seed)
        found: Solution[Choice] | None
        found = run.ask(
            _engine.ask_problem, "solve", subject, None, self._solution, self._is_small()
        )
        return found

    def sample(
        self, count: int = 1, *, seed: int | None = None, **options: Unpack[Question]
    ) -> list[Solution[Choice]]:
        """Solutions, each drawn uniformly and independently. The list is empty if there is none."""
        run, subject = self._prepare("sample", options)
        run.set_seed(random.getrandbits(64) if seed is None else seed)
        run.limit = integer("count", count)
        if not run.limit:
            return []
        found = run.ask(_engine.ask_problem, "sample", subject, None, None, self._is_small())
        return list(map(self._solution, found))

    def _table(self, by: str, options: Any) -> list[tuple[float, int]]:
        run, subject = self._prepare("table", options)
        rows: list[tuple[float, int]] = run.ask(_engine.ask_problem, "table", subject, by)
        return rows

    def count_by_cost(self, **options: Unpack[Question]) -> dict[float, int]:
        """The number of solutions of each cost, in ascending order."""
        if not self._has_costs():
            raise ValueError(f"this {type(self).__name__} has no costs")
        return {whole_if_possible(cost): count for cost, count in self._table("cost", options)}

    def count_by_depth(
        self, depth: int | None = None, **options: Unpack[Question]
    ) -> list[tuple[int, int]]:
        """The nodes and the solutions at each depth from 0, in the plain search."""
        rows = self._ask(
            "table", options, -1 if depth is None else integer("depth", depth, 0, 2**62)
        )
        return [(nodes, solved) for (_, nodes), (_, solved) in zip(rows[::2], rows[1::2])]

    def estimate(
        self, *, probes: int | None = None, seed: int | None = None, **options: Unpack[Question]
    ) -> Estimate:
        """Takes 2 seconds, or `time_limit`. A seed and a number of probes repeat it."""
        run, subject = self._prepare("estimate", options, costs=False)
        run.set_seed(random.getrandbits(64) if seed is None else seed)
        asked = 0 if probes is None else integer("probes", probes, 1)
        return estimate_of(run.ask(_engine.ask_problem, "estimate", subject, asked))

    def tree(
        self,
        depth: int | None = None,
        *,
        rejected: bool = False,
        remember: bool = False,
        **options: Unpack[Question],
    ) -> Picture:
        """The tree of the plain search, perhaps with the tries that failed, or with a memo."""
        last = -1 if depth is None else integer("depth", depth, 0, 2**62)
        asked = (encoded(type(self).__name__), last, rejected, remember)
        return Picture(self._ask("tree", options, asked))
