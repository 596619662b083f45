"""The report of a check, and what problems and games share in reading a user's class."""

from __future__ import annotations

import difflib
import warnings
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ._drawing import cells


@dataclass(frozen=True)
class Report:
    """What `check` has found. It is true if that is no fault."""

    fault: str | None  # the method or attribute to blame, or "cycle"
    message: str = ""
    examples: dict[str, tuple[Hashable, ...]] = field(default_factory=dict)  # choices, by role
    states: int = 0  # whose choices were all tried
    exhaustive: bool = False  # those are all that there are
    may_repeat: bool = False  # a branch went on alike for as long as it was followed
    whole_depth: int = 0  # they include all that lie above this depth
    deepest: int = 0

    def __bool__(self) -> bool:
        return self.fault is None

    def __str__(self) -> str:
        lines = [f"a fault ({self.fault}): {self.message}" if self.fault else "no fault found"]
        lines += [f"  {role}: {list(choices)}" for role, choices in self.examples.items()]
        if self.states:
            lines.append(f"checked {'all ' * self.exhaustive}{self.states} states")
        return "\n".join(lines)


def report_of(answer: Any) -> Report:
    fault, message, examples, states, exhaustive, may_repeat, *depths = answer
    return Report(fault, message, examples, states, bool(exhaustive), bool(may_repeat), *depths)


def methods_of(rules: object, needed: str, optional: str) -> dict[str, Any]:
    """The table that the engine takes. A method that is None counts as missing."""
    table: dict[str, Any] = {"name": str}
    for name in (needed + " " + optional).split():
        method = getattr(rules, name, None)
        if method is None and name in needed.split():
            raise TypeError(f"{type(rules).__name__} has no method {name}(); it needs {needed}")
        if method is not None and not callable(method):
            raise TypeError(
                f"{type(rules).__name__}.{name} must be a method, not {method!r}; "
                "if it means something else, rename it"
            )
        if method is not None:
            table[name] = method
    if show := table.get("show"):
        table["show"] = lambda state: cells(show(state))
    return table


def warn_of_misspellings(own: type, known: str) -> None:
    """A misspelt optional method would otherwise change the rules in silence."""
    missing = [name for name in known.split() if getattr(own, name, None) is None]
    methods = {name: value for name, value in vars(own).items() if callable(value)}
    used = {n for m in methods.values() for n in getattr(getattr(m, "__code__", 0), "co_names", ())}
    for name in methods.keys() - used - set(known.split()):
        for meant in difflib.get_close_matches(name, missing, 1, 0.75):
            text = f"{own.__name__}.{name}() is ignored; did you mean {meant}()?"
            warnings.warn(text, stacklevel=3)
