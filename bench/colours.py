#!/usr/bin/env python3
"""Times the colour split beside the join of half-boards, from random units of each."""

from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report

YEAR = 365.25 * 86400


def estimate(backtrack: str, size: int, scheme: str, seconds: float) -> tuple[float, float, bool]:
    """The core-seconds of a whole count, their error, and whether they were really timed."""
    words = [backtrack, "estimate", "queens", str(size), "--scheme", scheme, "--json"]
    words += ["--threads", "1", "--memory", "1G", "--time-limit", str(seconds)]
    found = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    return found["seconds"], found["seconds_error"], "seconds_extrapolated" not in found


def describe(seconds: float, error: float, timed: bool) -> str:
    years = f" ({seconds / YEAR:.2g} core-years)" if seconds > YEAR / 10 else ""
    return f"{seconds:.3g} s{years}, " + (f"+-{error / seconds:.0%}" if timed else "extrapolated")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[22, 23, 24, 25, 26])
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument("--seconds", type=float, default=30, help="for each estimate")
    parser.add_argument("--no-join", action="store_true", help="time only the colour split")
    parser.add_argument("--threads", action="store_true", help="also race two threads with one")
    arguments = parser.parse_args()
    backtrack = str(arguments.build / "backtrack")
    for size in arguments.sizes:
        colours = estimate(backtrack, size, "colours", arguments.seconds)
        report(f"{size}, colours", describe(*colours))
        if not arguments.no_join:
            join = estimate(backtrack, size, "half-boards", arguments.seconds)
            report(f"{size}, half-boards", f"{describe(*join)}: {join[0] / colours[0]:.1f} times")
    if arguments.threads:
        words = [backtrack, "count", "queens", "20", "--threads"]
        one, two = race([Command([*words, each], "39029188884") for each in "12"], 1)
        report("20, two threads", f"{one.seconds / two.seconds:.2f} times as fast as one")


if __name__ == "__main__":
    main()
