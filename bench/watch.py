#!/usr/bin/python3
"""The size of the page for eight queens, and its frame rate while stepping and scrubbing."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import launch, resize
from measure import DEFAULT_BUILD, report

# Moves the scrubber once a frame, and returns the milliseconds between frames.
SCRUB = """
const [stride, done] = arguments, scrubber = document.getElementById("scrubber"), times = [];
function frame(now) {
  if (times.push(now) > 240) return done(times.slice(1).map((time, at) => time - times[at]));
  scrubber.value = (9000 + times.length * stride) % scrubber.max;
  scrubber.dispatchEvent(new Event("input"));
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
"""
PRESS = "document.dispatchEvent(new KeyboardEvent('keydown', {key: arguments[0]}))"
VIEWS = {"as it opens": "", "the whole tree": "dw", "with rejected tries": "dwr"}


def measure(page: Path) -> None:
    browser = launch() or sys.exit("this needs Selenium, Chromium and chromedriver")
    try:
        resize(browser, 1920, 1080)
        browser.set_script_timeout(300)
        for view, keys in VIEWS.items():
            browser.get(page.as_uri())
            for key in keys:
                browser.execute_script(PRESS, key)
            for motion, stride in (("step", 1), ("scrub", 73)):
                gaps = sorted(browser.execute_async_script(SCRUB, stride))
                rate = 1000 * len(gaps) / sum(gaps)
                report(f"{motion}, {view}", f"{rate:.0f} frames/s, the worst {gaps[-1]:.0f} ms")
    finally:
        browser.quit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=DEFAULT_BUILD)
    command = parser.parse_args().build / "backtrack"
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.html"
        subprocess.run([command, "watch", "queens", "8", "--output", page], check=True)
        size = page.stat().st_size
        report("the page for n = 8", f"{size / 1e6:.2f} MB", "under 2 MB", size < 2e6)
        measure(page)


if __name__ == "__main__":
    main()
