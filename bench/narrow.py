#!/usr/bin/env python3
"""Exact cover on one thread, with too many solutions to visit: sweeps, rotas and samples."""

from __future__ import annotations

import argparse
import statistics
import tempfile
from pathlib import Path

from make_cover import Problem, render
from make_narrow import COUNTS, NARROW, rota, shuffled
from measure import DEFAULT_BUILD, Command, race, report

REPEATS, SHUFFLES = 5, 20
ROTA_DAYS = [21, 28, 30, 42, 45, 60]


def as_answer_set_program(problem: Problem) -> str:
    """For clingo. The problem has no colours."""
    lines = [f"{{x(1..{len(problem.options)})}}."]
    users: dict[str, list[str]] = {}
    for number, option in enumerate(problem.options, 1):
        for word in option:
            if word.startswith("|"):
                lines.append(f":~ x({number}). [{word[1:]},{number}]")
            users.setdefault(word, []).append(f"x({number})")
    for item in problem.primary + [f"0:1|{name}" for name in problem.secondary]:
        bounds, _, name = item.rpartition("|")
        least, _, most = (bounds or "1").partition(":")
        lines.append(f":- not {least} {{{'; '.join(users.get(name, []))}}} {most or least}.")
    return "\n".join([*lines, "#show.", ""])


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.file = folder / "instance.dlx"
        self.program = folder / "instance.lp"

    def ours(self, verb: str, *more: str, answer: str | None = None) -> Command:
        budget = ["--threads", "1", "--memory", "1G"]
        program = str(self.options.build / "backtrack")
        return Command([program, verb, "cover", str(self.file), *budget, *more], answer)

    def clingo(self, problem: Problem, answer: str, *more: str) -> list[Command]:
        """Its exit status tells the outcome, so a shell drops that."""
        if not self.options.clingo:
            return []
        self.program.write_text(as_answer_set_program(problem))
        words = [self.options.clingo, str(self.program), "--time-limit=5", *more]
        return [Command(["sh", "-c", '"$@"; true', "sh", *words], answer)]

    def counts(self) -> None:
        for name, build in NARROW.items():
            for how, problem in ("", build()), (", shuffled", shuffled(build(), 1)):
                self.file.write_text(render(name, problem))
                commands = [self.ours("count", answer=COUNTS[name])]
                if self.options.sweep and not problem.secondary and "|" not in problem.primary[0]:
                    commands.append(Command([self.options.sweep, str(self.file)], COUNTS[name]))
                ours, *peer = race(commands, REPEATS)
                figure = f"{ours.seconds:.3f} s" + "".join(
                    f" against {p.seconds:.3f} s" for p in peer
                )
                report(name + how, figure, "2 s", ours.seconds <= 2)

    def rotas(self) -> None:
        for days in ROTA_DAYS:
            times = []
            for seed in range(SHUFFLES + 1):
                problem = shuffled(rota(days), seed) if seed else rota(days)
                self.file.write_text(render("rota", problem))
                commands = [self.ours("solve"), *self.clingo(problem, "Models")]
                times.append([timing.seconds for timing in race(commands, 1)])
            columns = list(zip(*times, strict=True))
            figures = [f"{statistics.median(each):.3f} to {max(each):.3f} s" for each in columns]
            report(
                f"a rota of {days} days, median to worst",
                " against ".join(figures),
                "1 s",
                max(columns[0]) <= 1,
            )

    def cheapest_rotas(self) -> None:
        for days, cost, seconds in (14, 96, 10), (28, 192, 1), (60, 433, 10):
            problem = rota(days, costs=True)
            self.file.write_text(render("rota", problem))
            peer = self.clingo(problem, "Models", "--opt-strategy=usc")
            timings = race([self.ours("solve", "--json", answer=f"{cost},"), *peer], REPEATS)
            figure = " against ".join(f"{timing.seconds:.3f} s" for timing in timings)
            report(
                f"the cheapest rota of {days} days",
                figure,
                f"{seconds} s",
                timings[0].seconds <= seconds,
            )

    def questions(self) -> None:
        self.file.write_text(render("domino-20", NARROW["domino-20"]()))
        commands = {
            "1,000 samples": self.ours("sample", "--limit", "1000", "--seed", "1"),
            "--each-option": self.ours("count", "--each-option"),
        }
        count, *others = race([self.ours("count"), *commands.values()], REPEATS)
        for name, timing in zip(commands, others, strict=True):
            ratio = timing.seconds / count.seconds
            figure = f"{timing.seconds:.3f} s, {timing.peak_megabytes:.0f} MB: {ratio:.1f}x a count"
            report(f"domino-20, {name}", figure, "4x, aim 2x", ratio <= 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    parser.add_argument("--sweep", help="a program that counts a file without colours or bounds")
    parser.add_argument("--clingo", help="its program")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        bench.counts()
        bench.questions()
        bench.rotas()
        bench.cheapest_rotas()


if __name__ == "__main__":
    main()
