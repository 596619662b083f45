"""Every `$ backtrack` example in the docs prints what the docs say."""

import os
import re
import subprocess

import pytest
from support import BUILD, EXAMPLE, PATIENCE, ROOT, answer

pytestmark = pytest.mark.not_for_tsan

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [found for page in PAGES for found in EXAMPLE.findall(page.read_text())]
FIRST_SCRIPT = re.search(r"```lua\n(.*?)```", (ROOT / "docs/scripts.md").read_text(), re.DOTALL)[1]
FIRST_C_FILE = re.search(r"```c\n(.*?)```", (ROOT / "docs/c_rules.md").read_text(), re.DOTALL)[1]


def test_there_are_examples():
    assert len(EXAMPLES) >= 10


@pytest.mark.parametrize(("line", "expected"), EXAMPLES, ids=[line for line, _ in EXAMPLES])
def test_example(line, expected, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "sums.lua").write_text(FIRST_SCRIPT)
    (tmp_path / "sums.c").write_text(FIRST_C_FILE)
    done = subprocess.run(
        ["bash", "-c", line],
        env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE,
    )
    assert done.stdout == expected


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("queens-4.svg", "queens 4"),
        ("sugar-3.svg", "sugar 3 --depth 2"),
        ("knapsack.svg", "examples/knapsack.lua"),
        ("knapsack-remembered.svg", "examples/knapsack.lua --remember"),
    ],
)
def test_a_picture_is_what_the_command_draws(name, subject):
    drawn = answer("tree", *subject.split(), "--format", "svg", cwd=ROOT)
    assert (ROOT / "docs" / "pictures" / name).read_text() == drawn


def test_the_first_script(tmp_path):
    (tmp_path / "sums.lua").write_text(FIRST_SCRIPT)
    assert len(answer("count", "sums.lua", 1000, cwd=tmp_path).strip()) == 209  # F(1001)
