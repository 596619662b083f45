#!/usr/bin/env python3
"""Users' own rules against direct recursion, a lopsided tree on two threads, and an estimate."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report, time_once

HERE = Path(__file__).resolve().parent
QUEENS_27 = 234907967154122528  # OEIS A000170


def compare(what: str, ours: Command, direct: Command, most: float) -> None:
    engine, recursion = race([ours, direct], 5)
    ratio = engine.seconds / recursion.seconds
    figure = f"{engine.seconds:.2f} s against {recursion.seconds:.2f} s: {ratio:.2f}x"
    report(what, figure, f"at most {most}x", ratio <= most)


def sums_of(total: int) -> int:
    ways = [1]
    for left in range(1, total + 1):
        ways.append(ways[-1] + (ways[left - 9] if left >= 9 else 0))
    return ways[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument("--lua", default="lua5.4", help="the stand-alone interpreter")
    options = parser.parse_args()
    build: Path = options.build

    def count(subject: Path, size: int, answer: int, threads: int = 1) -> Command:
        words = [build / "backtrack", "count", subject, size, "--threads", threads]
        return Command(list(map(str, words)), str(answer))

    direct = Command([str(build / "queens-recursion"), "15"], "2279184")
    compare("C plug-in, queens 15", count(build / "queens-plugin.so", 15, 2279184), direct, 3)
    for script, size, answer in [
        (HERE / "queens.lua", 12, 14200),
        (HERE.parent / "examples/toroidal.lua", 13, 4524),
        (HERE / "lopsided.lua", 80, sums_of(80)),
    ]:
        words = [options.lua, str(HERE / "recursion.lua"), str(script), str(size)]
        ours = count(script, size, answer)
        compare(f"Lua, {script.name} {size}", ours, Command(words, str(answer)), 2)

    one, two = race([count(HERE / "lopsided.lua", 84, sums_of(84), n) for n in (1, 2)], 5)
    gain = one.seconds / two.seconds
    report("lopsided.lua 84, two threads", f"{gain:.2f}x one", "at least 1.8x", gain >= 1.8)

    words = [str(build / "backtrack"), "estimate", "queens", "27", "--json", "--time-limit", "5"]
    guess = json.loads(time_once(Command(words, '{"solutions":')).printed)
    off, error = guess["solutions"] / QUEENS_27 - 1, guess["solutions_error"] / QUEENS_27
    figure = f"off by {off:+.2%}, standard error {error:.2%}"
    report("estimate queens 27, 5 s", figure, "within 2%", abs(off) <= 0.02)


if __name__ == "__main__":
    main()
