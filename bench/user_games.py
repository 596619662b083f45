#!/usr/bin/env python3
"""Times the games in a folder of scripts, beside the plain alphabeta.lua in that folder."""

from __future__ import annotations

import argparse
import statistics
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report, time_once

GAMES = [
    "kalah.lua 4 3 8",
    "kalah.lua 5 3",
    "othello.lua 4 -8",
    "hex.lua 4",
    "domineering.lua 5 5",
    "domineering.lua 6 6",
    "dots.lua 2 3",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("games", nargs="*", default=GAMES, help="a script and its arguments")
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    ratios = []
    for game in arguments.games:
        script, *words = game.split()
        words.insert(0, str(arguments.folder / script))
        baseline = Command(["lua5.4", str(arguments.folder / "alphabeta.lua"), *words], "")
        plain = time_once(baseline)
        solve = [str(arguments.build / "backtrack"), "solve", *words, "--value-only", "--threads"]
        commands = [Command([*solve, threads], plain.printed.split()[0]) for threads in "12"]
        if plain.seconds < 2:
            plain, one, two = race([baseline, *commands], arguments.repeats)
        else:
            one, two = race(commands, 1)
        ratios.append(plain.seconds / one.seconds)
        figure = f"{one.seconds:.3f} s, {plain.seconds:.3f} s: {ratios[-1]:.1f}x"
        report(game, figure, "at least 0.7x", ratios[-1] >= 0.7)
        report(f"{game}, two threads", f"{one.seconds / two.seconds:.2f} times as fast")
    mean = statistics.geometric_mean(ratios)
    report("geometric mean", f"{mean:.1f}x", "at least 3x", mean >= 3)


if __name__ == "__main__":
    main()
