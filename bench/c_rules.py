#!/usr/bin/env python3
"""Files of rules in C against direct recursions of the same trees, on two threads, and starting."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report, time_once

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent / "examples"
OPTIMISATIONS = [["-O2"], ["-O3", "-march=native"]]

# The verb, the rules, the size and the answer.
JOBS = [
    ("count", EXAMPLES / "costas.c", 13, "12828"),
    ("count", EXAMPLES / "walks.c", 18, "124658732"),
    ("solve", EXAMPLES / "golomb.c", 11, "72"),
    ("count", HERE / "queens.c", 15, "2279184"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("direct", type=Path, help="a folder with costas.c, walks.c and golomb.c")
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    def ours(verb: str, rules: Path, size: int, answer: str, threads: int) -> Command:
        words = [options.build / "backtrack", verb, rules, size, "--threads", threads]
        return Command(list(map(str, words)), answer)

    with tempfile.TemporaryDirectory() as folder:
        for verb, rules, size, answer in JOBS:
            own = rules.parent == HERE
            source = HERE / "queens_recursion.c" if own else options.direct / rules.name
            commands = [ours(verb, rules, size, answer, threads) for threads in (1, 2)]
            time_once(commands[1])
            for flags in OPTIMISATIONS:
                program = f"{folder}/{rules.stem}{flags[0]}"
                subprocess.run(["cc", *flags, source, "-o", program], check=True)
                commands.append(Command([program, str(size)], answer))
            one, two, *direct = (timing.seconds for timing in race(commands, options.repeats))
            for flags, seconds in zip(OPTIMISATIONS, direct, strict=True):
                figure = f"{one:.2f} s against {seconds:.2f} s: {one / seconds:.2f}x"
                report(
                    f"{rules.stem} {size}, {flags[0]}", figure, "2x, aim 1.2x", one <= 2 * seconds
                )
            report(
                f"{rules.stem} {size}, two threads",
                f"{one / two:.2f}x one",
                "1.8x",
                one >= 1.8 * two,
            )

    tiny = ours("count", EXAMPLES / "costas.c", 3, "4", 1)
    time.sleep(3)  # a file that has only just changed is always preprocessed
    (timing,) = race([tiny], 20)
    report("starting", f"{1000 * timing.seconds:.1f} ms", "50 ms, aim 10 ms", timing.seconds < 0.05)


if __name__ == "__main__":
    main()
