#!/usr/bin/env python3
"""Jobs whose cost must grow with their size and no faster, at one size and at ten times that."""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import DEFAULT_BUILD, Command, race, report

MOST_GROWTH = 20  # ten is linear, and a hundred quadratic

WIDE = """local all = {{}} for i = 1, {} do all[i] = i end
return {{ start = function() return 0 end, solved = function(depth) return depth == 1 end,
  choices = function(depth) return depth == 0 and all or {{}} end,
  apply = function() return 1 end }}"""
CHEAPER = """return {{ start = function() return 0 end, solved = function() return true end,
  choices = function(depth) return depth < {} and {{ 1 }} or {{}} end,
  apply = function(depth) return depth + 1 end, cost = function(depth) return -depth end }}"""
HEAP = """return { start = function() return 0 end,
  moves = function(heap) return heap > 1 and { 1, 2 } or heap > 0 and { 1 } or {} end,
  apply = function(heap, taken) return heap - taken end }"""


@dataclass(frozen=True)
class Job:
    name: str
    size: int
    line: str  # with FILE for the file
    suffix: str
    text: Callable[[int], str]
    stdin: Callable[[int], str] = lambda _: ""


def one_item(size: int) -> str:
    return "a\n" * (size + 1)


def colours(size: int) -> str:
    return "a b | s\n" + "".join(f"a s:c{i}\nb s:c{i}\n" for i in range(size))


def ascending(size: int) -> str:
    return "".join(f"{heap}\n" for heap in range(1, size + 1))


JOBS = [
    Job("A wide node, by units", 80_000, "count FILE --units 1024", ".lua", WIDE.format),
    Job(
        "Ever larger positions", 2000, "solve FILE --positions -", ".lua", lambda _: HEAP, ascending
    ),
    Job("One item, one thread", 200_000, "list cover FILE --threads 1", ".dlx", one_item),
    Job("One item, two threads", 200_000, "list cover FILE --threads 2", ".dlx", one_item),
    Job("Many colours", 30_000, "count cover FILE", ".dlx", colours),
    Job("Ever cheaper solutions", 60_000, "solve FILE --json", ".lua", CHEAPER.format),
]


def prepare(job: Job, size: int, build: Path, folder: Path) -> Command:
    file, stdin = folder / f"{size}{job.suffix}", folder / f"{size}.in"
    file.write_text(job.text(size))
    stdin.write_text(job.stdin(size))
    words = [str(file) if word == "FILE" else word for word in job.line.split()]
    return Command([str(build / "backtrack"), *words], stdin=stdin)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    build: Path = parser.parse_args().build
    with tempfile.TemporaryDirectory() as folder:
        for job in JOBS:
            sizes = job.size, 10 * job.size
            small, large = race([prepare(job, size, build, Path(folder)) for size in sizes], 5)
            growth = large.seconds / small.seconds
            figure = f"{small.seconds:.3f} s, then {large.seconds:.3f} s: {growth:.1f}x"
            report(
                f"{job.name}, {job.size:,}",
                figure,
                f"at most {MOST_GROWTH}x",
                growth <= MOST_GROWTH,
            )


if __name__ == "__main__":
    main()
