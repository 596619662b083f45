"""Runs the built command."""

import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BACKTRACK_BUILD", ROOT / "build"))
COMMAND = str(BUILD / "backtrack")
EXAMPLES = ROOT / "examples"
SANITIZED = "BACKTRACK_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()

# Guards against a hang. No test measures speed.
PATIENCE = 300

# Text that means something in HTML, SVG, DOT, JSON or printf.
HOSTILE = "</script><!--<img src=x onerror=alert(1)>&amp;\"'\\N%s]]>é♛"


def run(*arguments, stdin="", status=0, **options):
    """Checks the exit status, and returns the finished process."""
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        **options,
    )
    assert done.returncode == status, done.stderr
    return done


def answer(*arguments, **options):
    return run(*arguments, **options).stdout


def refusal(*arguments, **options):
    done = run(*arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def start(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen([COMMAND, *map(str, arguments)], text=True, **options)


def tool(*arguments, **options):
    """Runs some other program, which must succeed, and returns its output."""
    done = subprocess.run(
        list(map(str, arguments)), capture_output=True, text=True, timeout=PATIENCE, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_until(descriptor, marker):
    seen = b""
    while marker not in seen:
        seen += os.read(descriptor, 4096)
    return seen


def trace(*arguments, **options):
    return [json.loads(line) for line in answer("trace", *arguments, **options).splitlines()]


def svg_text(figure):
    return [text.text for text in ElementTree.fromstring(figure).findall(".//{*}text")]


def svg_nodes(figure):
    """The x, the y and the element of each node of a tree."""
    return [
        (*map(float, re.findall(r"[-\d.]+", group.get("transform"))), group)
        for group in ElementTree.fromstring(figure).findall("{*}g")
    ]
