"""Calls every verb on rules whose methods misbehave at random, and looks for what is left over.

The rules deal only in objects of one class, so any that outlives its call has been leaked.
"""

import contextlib
import gc
import random
import sys
import warnings
from collections.abc import Iterator
from itertools import islice

import backtrack


class Value:
    alive = 0

    def __init__(self, number, slip):
        self.number, self.slip = number, slip
        Value.alive += 1

    def __del__(self):
        Value.alive -= 1

    def __hash__(self):
        return int(self.slip(self.number))  # CPython itself leaks a hash that is not an int

    def __eq__(self, other):
        return self.slip(self.number == getattr(other, "number", None))

    def __str__(self):
        return self.slip(str(self.number))


def slipping(seed):
    """Gives a function that returns its argument, but once does something else."""
    chance = random.Random(seed)
    left = [int(2 ** chance.uniform(0, 9))]

    def slip(usual):
        left[0] -= 1
        if left[0]:
            return usual
        if chance.random() < 0.3:
            raise chance.choice([KeyError, StopIteration, MemoryError, KeyboardInterrupt])(usual)
        other = Value(1, lambda same: same)
        return chance.choice([None, [other], other, "\ud800", -1, 2**70, 0.5, {}, b"", [[other]]])

    return slip


def subjects(slip):
    def value(number):
        return Value(number, slip)

    common = {
        "start": lambda: value(5),
        "apply": lambda at, step: value(at.number - step.number),
        "key": lambda at: value(at.number),
        "show": lambda at: [[at]],
    }
    problem = {
        "choices": lambda at: (value(step) for step in (1, 2) if step <= at.number),
        "solved": lambda at: at.number == 0,
        "cost": lambda at: -at.number,
        "bound": lambda at: -9,
        "undo": lambda at, step: step,
    }
    game = {
        "moves": problem["choices"],
        "score": lambda at: None if at.number else 2,
        "horizon": lambda at: at.number,
        "parse": lambda text: value(int(text)),
        "format": str,
    }
    for kind, methods in [
        (backtrack.Problem, problem),
        (backtrack.Problem, {**problem, "subproblem": common["key"]}),
        (backtrack.Game, game),
    ]:
        made = kind()
        for name, method in {**common, **methods}.items():
            setattr(made, name, lambda *given, method=method: slip(method(*given)))
        yield lambda made=made: made
    yield lambda: backtrack.Cover(
        [{value(i % 3): None, "s": value(i % 2)} for i in range(6)],
        secondary="s",
        costs=[slip(1) for _ in range(6)],
    )


VERBS = [
    lambda it: it.count(memory="16M"),
    lambda it: it.solve(memory="16M"),
    lambda it: it.solve(each_move=True, line=True, memory="16M"),
    lambda it: it.solve().picture(),
    lambda it: it.sample(2, seed=1),
    lambda it: it.solutions(),
    lambda it: it.positions(),
    lambda it: it.count_by_cost(),
    lambda it: it.count_by_depth(3),
    lambda it: it.estimate(probes=3, seed=1),
    lambda it: it.check(time_limit=0.02),
    lambda it: it.tree(2),
    lambda it: it.explain(include=[0, 3]),
]


def exercise(seeds):
    for seed in seeds:
        for verb in VERBS:
            for make in subjects(slipping(seed)):
                with contextlib.suppress(Exception, KeyboardInterrupt):
                    try:
                        answer = verb(make())
                        list(islice(answer, 3) if isinstance(answer, Iterator) else ())
                    except SystemError as error:
                        sys.exit(f"seed {seed}: {error!r}")
    answer = make = None
    gc.collect()
    return sys.getallocatedblocks(), *map(sys.getrefcount, (None, True, False))


warnings.simplefilter("ignore")
exercise(range(60))
before, after = exercise(range(60)), exercise(range(60))
assert Value.alive == 0, Value.alive
assert all(abs(late - early) < 40 for early, late in zip(before, after)), (before, after)
print(f"no leak in {180 * 4 * len(VERBS)} calls")
