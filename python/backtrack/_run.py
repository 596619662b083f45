"""One call of the library: its settings, its progress and its errors."""

from __future__ import annotations

import functools
import math
import operator
import re
import time
from collections.abc import Callable
from typing import Any, TypedDict

from . import _engine

# Of bt_status.
BAD_INPUT, OUT_OF_MEMORY, OUT_OF_TIME = 3, 4, 5
MOST = 2**64 - 1

# Starting threads takes longer than most small questions, so those first get this long without.
SECONDS_WITHOUT_THREADS = 0.002


class BudgetExceeded(Exception):
    """A call ran out of its time or memory. `best` is what it had found by then, or None."""

    best: Any = None


class OutOfTime(BudgetExceeded, TimeoutError):
    """A call ran out of its `time_limit`."""


class OutOfMemory(BudgetExceeded, MemoryError):
    """A call ran out of its `memory`."""


class Progress(float):
    """How far a call has come. As a number it is the share that is new since the last report.

    So the reports of a call add up to 1, and `tqdm(total=1).update` can take them as they are.
    """

    share: float  # an estimate of the work done; 0 while there is none
    seconds: float
    steps: int  # the units, tries or positions handled
    best: float | None  # the best cost so far
    bound: float | None  # a cost that no solution can beat


class Budgets(TypedDict, total=False):
    """What every search takes."""

    threads: int | None
    memory: int | str | None
    time_limit: float | None
    progress: Callable[[Progress], object] | None


def integer(name: str, value: Any, least: int = 0, most: int = MOST) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        limits = (
            f"at least {least}" if number < least and most == MOST else f"from {least} to {most}"
        )
        raise ValueError(f"{name} must be {limits}, not {number}")
    return number


def real(name: str, value: Any) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if math.isnan(value):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def encoded(text: object) -> bytes:
    """For a name or a caption in the library, where a text ends at its first zero."""
    return str(text).replace("\0", "?").encode(errors="replace")


def bytes_of(memory: int | str) -> int:
    if not isinstance(memory, str):
        return integer("memory", memory, 1)
    found = re.fullmatch(r"(\d+(?:\.\d*)?) ?([KMGT])(?:i?B)?", memory, re.IGNORECASE)
    if not found:
        raise ValueError(f"memory must be a number of bytes, or such as '512M', not {memory!r}")
    return integer("memory", int(float(found[1]) * 1024 ** (1 + "KMGT".index(found[2].upper()))), 1)


@functools.cache
def defaults() -> tuple[int, int]:
    return _engine.find_defaults()


class Run:
    """The checked settings of one call. It takes what it knows out of `options`."""

    limit = 0
    least_cost, most_cost = -math.inf, math.inf
    optimal = False
    seed: int | None = None
    time_limit = 0.0
    progress: Callable[[Progress], object] | None = None
    interrupt: Callable[[], None] | None = None  # is called with each report, and may raise
    share = 0.0
    steps = 0

    def __init__(self, options: dict[str, Any]) -> None:
        self.threads, self.memory = defaults()
        if not options:
            return
        if (threads := options.pop("threads", None)) is not None:
            self.threads = integer("threads", threads, 1, 4096)
        if (memory := options.pop("memory", None)) is not None:
            self.memory = bytes_of(memory)
        if (seconds := options.pop("time_limit", None)) is not None:
            self.time_limit = real("time_limit", seconds)
            if self.time_limit <= 0:
                raise ValueError(f"time_limit must be above 0, not {seconds!r}")
        self.progress = options.pop("progress", None)
        if self.progress is not None and not callable(self.progress):
            raise TypeError(f"progress must be a function, not {self.progress!r}")

    def set_seed(self, seed: int | None) -> None:
        self.seed = None if seed is None else integer("seed", seed, -MOST) & MOST

    def report(self, share: float, steps: int, best: float, bound: float) -> None:
        if self.interrupt:
            self.interrupt()
        if self.progress is None:
            return
        made = Progress(max(share - self.share, 0))
        made.share = self.share = max(share, self.share)
        made.steps = self.steps = steps
        made.seconds = time.monotonic() - self.began
        made.best, made.bound = (
            None if math.isnan(c) else whole_if_possible(c) for c in (best, bound)
        )
        self.progress(made)

    def settings(self, on_caller: bool, seconds: float) -> tuple[object, ...]:
        report = self.report if self.progress is not None or self.interrupt else None
        seeded = self.seed is not None
        budgets = (self.threads, on_caller, self.memory, seconds, self.limit)
        return (
            *budgets,
            self.least_cost,
            self.most_cost,
            self.optimal,
            seeded,
            self.seed or 0,
            report,
        )

    def ask(
        self,
        engine: Callable[[str, object, tuple[object, ...], object], tuple[int, str, Any]],
        verb: str,
        subject: object,
        asked: object = None,
        convert: Callable[[Any], Any] | None = None,
        is_small: bool = False,
    ) -> Any:
        """`convert` makes the answer, and also the best so far where a budget ends."""
        self.began = time.monotonic()
        status = OUT_OF_TIME
        try:
            if is_small and not 0 < self.time_limit < 10 * SECONDS_WITHOUT_THREADS:
                settings = self.settings(True, SECONDS_WITHOUT_THREADS)
                status, message, answer = engine(verb, subject, settings, asked)
            if status == OUT_OF_TIME:
                settings = self.settings(False, self.time_limit)
                status, message, answer = engine(verb, subject, settings, asked)
        except _engine.ValuesOverBudget as error:
            raise OutOfMemory(str(error)) from None
        if status == BAD_INPUT:
            raise ValueError(re.sub(r"--depth (\d+) gives", r"depth=\1 gives", message))
        if status > OUT_OF_TIME:
            raise RuntimeError(message)
        if convert and answer is not None:
            answer = convert(answer)
        if status > BAD_INPUT:
            exceeded = (OutOfTime if status == OUT_OF_TIME else OutOfMemory)(message)
            exceeded.best = answer if convert else None
            raise exceeded
        if self.progress is not None:
            self.report(1, self.steps, math.nan, math.nan)
        return answer


def refuse_others(options: dict[str, Any]) -> None:
    for name in options:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
