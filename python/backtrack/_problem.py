"""A problem of your own."""

from __future__ import annotations

from types import MethodType
from typing import TYPE_CHECKING, Any

from . import _engine
from ._drawing import Picture, lines_picture
from ._report import Report, methods_of, report_of, warn_of_misspellings
from ._run import Budgets
from ._search import Search

if TYPE_CHECKING:
    from typing_extensions import Unpack

NEEDED = "start choices apply solved"
OPTIONAL = "undo cost bound subproblem key show"
FREQUENT = "choices apply solved undo cost bound subproblem key"


class Problem(Search[Any]):
    """Subclass this, with these methods. A solution is the tuple of its choices.

    start()               the empty state: any value but None
    choices(state)        hashable values, in the order to try them
    apply(state, choice)  the next state, or None to reject the choice
    solved(state)         whether the state is a solution

    These are optional: undo(state, choice), cost(state), bound(state), subproblem(state),
    key(state) and show(state).
    """

    goal: Any = "min"  # or "max"
    ordered_by_bound = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        warn_of_misspellings(cls, f"{NEEDED} {OPTIONAL}")

    def _has_costs(self) -> bool:
        return getattr(self, "cost", None) is not None

    def _subject(self, verb: str, options: dict[str, Any]) -> dict[str, Any]:
        table = methods_of(self, NEEDED, OPTIONAL)
        if "bound" in table and "cost" not in table:
            raise TypeError("a bound() is of no use without a method cost()")
        if "cost" in table and not (isinstance(self.goal, str) and self.goal in ("min", "max")):
            raise ValueError(
                f"beside cost(), goal must be 'min' or 'max', not {self.goal!r}; "
                "if it means something else, rename it"
            )
        if "cost" in table and self.goal == "max":
            table["maximises"] = True
        if "bound" in table and self.ordered_by_bound:
            table["ordered_by_bound"] = True
        # From C, a plain function is faster to call than a bound method.
        frequent = table.keys() & set(FREQUENT.split())
        if all(type(table[n]) is MethodType and table[n].__self__ is self for n in frequent):
            table.update({name: table[name].__func__ for name in frequent}, receiver=self)
        return table

    def _picture(self, solution: tuple[Any, ...], caption: str) -> Picture:
        if getattr(self, "show", None) is not None:
            return super()._picture(solution, caption)
        return lines_picture([str(choice) for choice in solution] or ["(no choice)"], caption)

    def check(self, *, seed: int = 0, **options: Unpack[Budgets]) -> Report:
        """Looks for mistakes in the methods, for 2 seconds or `time_limit`."""
        run, table = self._prepare("check", options, costs=False)
        run.set_seed(seed)
        asked = (run.time_limit, getattr(self, "undo", None) is None, False)
        run.time_limit = 0
        return report_of(run.ask(_engine.ask_problem, "check", table, asked))
