#!/usr/bin/env python3
"""Times 1,000 samples beside one count of the same subject."""

from __future__ import annotations

import argparse
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report

SPARSE = ",".join(map(str, [*range(2, 41, 2), *"." * 20]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[14, 15, 16, 17, 18])
    parser.add_argument("--threads", default="1")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    arguments = parser.parse_args()
    subjects = {f"queens {size}": ["queens", str(size)] for size in arguments.sizes}
    subjects["queens 40, with 20 given"] = ["queens", SPARSE]
    subjects["queens.lua 11"] = [str(Path(__file__).with_name("queens.lua")), "11"]
    subjects["queens-plugin.so 13"] = [str(arguments.build / "queens-plugin.so"), "13"]
    verbs = [["count"], ["sample", "--limit", "1000", "--seed", "1"]]
    for name, subject in subjects.items():
        words = [str(arguments.build / "backtrack"), "--threads", arguments.threads]
        count, sample = race([Command(words + verb + subject) for verb in verbs], arguments.repeats)
        ratio = sample.seconds / count.seconds
        figure = f"{sample.seconds:.3f} s against {count.seconds:.3f} s: {ratio:.1f}x"
        report(name, figure, "must 5x", ratio <= 5)


if __name__ == "__main__":
    main()
