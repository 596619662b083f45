#!/usr/bin/python3
"""The playground in Chromium, beside the command on one thread. Run scripts/playground first."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from browser import launch
from measure import report

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "build/playground.html"

# From the click to the answer, with the start of the worker.
TIME_VERB = """
const [verb, done] = arguments;
const began = performance.now();
document.getElementById(`verb-${verb}`).click();
const status = document.getElementById("status");
new MutationObserver(() => done(performance.now() - began)).observe(status, { childList: true });
"""


def board(size: int) -> str:
    return ("." * size + "\n") * size


def compare(browser: Any, name: str, verb: str, floor: float = 0, **fields: str) -> None:
    browser.get("about:blank")
    browser.get(f"{PAGE.as_uri()}#{urlencode(fields)}")
    time.sleep(2)
    ours = min(browser.execute_async_script(TIME_VERB, verb) for _ in range(3)) / 1000
    words = browser.find_element("css selector", "#output .command").text.split()[2:]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "board.txt").write_text(fields.get("rules", ""))
        for script in ROOT.glob("examples/*.lua"):
            Path(folder, script.name).symlink_to(script)
        began = time.perf_counter()
        command = [str(ROOT / "build/backtrack"), *words, "--threads", "1"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        native = time.perf_counter() - began
    figure = f"{ours:.3f} s against {native:.3f} s"
    report(name, figure, f"{floor} s" if floor else "", ours < floor if floor else None)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    size = PAGE.stat().st_size / 1e6
    report("the file", f"{size:.2f} MB", "2.5 MB", size < 2.5)
    browser = launch()
    try:
        compare(browser, "count queens 14", "count", 1, subject="queens", rules=board(14))
        compare(browser, "count queens 17", "count", subject="queens", rules=board(17))
        compare(browser, "count toroidal.lua 11", "count", subject="toroidal", args="11")
        compare(browser, "solve connect4 6x5", "solve", subject="connect4", args="6x5")
    finally:
        browser.quit()


if __name__ == "__main__":
    main()
