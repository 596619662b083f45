"""Times commands side by side, and prints figures against their targets."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

DEFAULT_BUILD = Path(__file__).resolve().parents[1] / "build"

# Peers' times were measured on a core where `yardstick 15` takes this long.
YARDSTICK_SECONDS = 0.65

# A command that takes longer than this is run once, since the noise averages out.
LONG_SECONDS = 20.0


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    answer: str | None = None  # a word that it must print; without one, its output is discarded
    stdin: Path | None = None


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_megabytes: float
    printed: str


def yardstick_command(build: Path) -> Command:
    return Command([str(build / "yardstick"), "15"], "2279184")


def time_once(command: Command) -> Timing:
    started = time.perf_counter()
    sink = subprocess.DEVNULL if command.answer is None else subprocess.PIPE
    try:
        with open(command.stdin or os.devnull) as source:
            process = subprocess.Popen(command.words, stdin=source, stdout=sink, text=True)
    except OSError as error:
        sys.exit(f"cannot run {command.words[0]}: {error.strerror}")
    printed = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode or (command.answer and command.answer not in printed.split()):
        sys.exit(f"{' '.join(command.words)} failed, or did not print {command.answer}")
    return Timing(seconds, usage.ru_maxrss / 1024, printed)


def race(commands: Sequence[Command], repeats: int) -> list[Timing]:
    """The best time of each. They take turns, so that a noisy spell slows them all."""
    best = [time_once(command) for command in commands]
    for _ in range(repeats - 1):
        for index, command in enumerate(commands):
            if best[index].seconds < LONG_SECONDS:
                best[index] = min(best[index], time_once(command), key=lambda run: run.seconds)
    return best


def report(what: str, figure: str, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{what:<40} {figure:<40} {target:<18} {verdict}".rstrip(), flush=True)
