"""What was written against a release keeps working. tests/release/ has a folder for each."""

import json
import os
import re
import shutil
import subprocess

import pytest
from support import BUILD, COMMAND, EXAMPLE, PATIENCE, ROOT, answer, tool

RELEASES = sorted((ROOT / "tests/release").iterdir())
COMMANDS = [
    (release, *found)
    for release in RELEASES
    for found in EXAMPLE.findall((release / "commands.txt").read_text())
]
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT}/include"]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def symbols(*arguments):
    lines = tool("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    return {line.split()[2].split("@")[0] for line in lines if re.match(r"\w+ [^A] ", line)}


@pytest.mark.plain_build
def test_exactly_the_listed_symbols_are_exported():
    listed = {name for path in RELEASES for name in (path / "symbols.txt").read_text().split()}
    assert all(name.startswith("bt_") for name in listed)
    assert symbols("--dynamic", BUILD / "libbacktrack.so") == listed
    assert {name for name in symbols("--dynamic", COMMAND) if name.startswith("bt_")} == listed
    table = tool("readelf", "--wide", "--symbols", BUILD / "libbacktrack.a")
    assert set(re.findall(r"GLOBAL DEFAULT +\d+ (\S+)", table)) == listed
    assert all(name.startswith("bt_") for name in symbols(BUILD / "libbacktrack.a"))


@pytest.mark.plain_build
def test_the_shared_library_is_versioned_and_needs_only_libc_and_gmp():
    header = tool("readelf", "--dynamic", "--version-info", BUILD / "libbacktrack.so")
    assert "[libbacktrack.so.1]" in header and "BACKTRACK_1.0" in header
    needed = set(re.findall(r"Shared library: \[(?:lib)?(\w+)", header))
    assert needed <= {"c", "pthread", "dl", "gmp", "ld"}


def claims_of(kind, name, *rest):
    def has_type(expression, text):
        return f"__builtin_types_compatible_p(__typeof__({expression}), {text})"

    if kind == "field":
        field, offset, text = rest
        return [f"offsetof({name}, {field}) == {offset}", has_type(f"(({name} *)0)->{field}", text)]
    if kind == "function":
        return [has_type(name, *rest)]
    return [f"sizeof({name}) == {rest[0]}" if kind == "size" else f"{name} == {rest[0]}"]


@each_release
def test_layouts_values_and_prototypes_are_kept(release):
    rows = [line.split("\t") for line in (release / "interface.tsv").read_text().splitlines()[1:]]
    claims = [f'_Static_assert({claim}, "changed");' for row in rows for claim in claims_of(*row)]
    assert len(claims) >= len(rows) > 0
    source = "\n".join(["#include <backtrack/backtrack.h>", *claims, ""])
    tool("cc", *STRICT, "-fsyntax-only", "-xc", "-", input=source)


@pytest.mark.plain_build
@each_release
@pytest.mark.parametrize("library", ["libbacktrack.so", "libbacktrack.a"])
def test_its_program_runs(release, library, tmp_path):
    links = [BUILD / library, f"-Wl,-rpath,{BUILD}", "-lgmp", "-ldl", "-pthread"]
    tool("cc", *STRICT, *release.glob("*.c"), *links, "-o", tmp_path / "program")
    assert tool(tmp_path / "program") == ""


@pytest.mark.parametrize("release", [path for path in RELEASES if (path / "rules.c").exists()])
def test_its_plugin_loads(release, tmp_path):
    tool("cc", *STRICT, "-shared", "-fPIC", release / "rules.c", "-o", tmp_path / "rules.so")
    assert answer("count", tmp_path / "rules.so") == "89\n"


def is_kept(old, new):
    if isinstance(old, dict):
        return all(key in new and is_kept(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_kept, old, new))
    return old == new


def parsed(text):
    return [json.loads(line) if line.startswith("{") else line for line in text.splitlines()]


@pytest.mark.parametrize(("release", "line", "printed"), COMMANDS, ids=[c[1] for c in COMMANDS])
def test_its_command_lines_answer_alike(release, line, printed, tmp_path):
    done = subprocess.run(
        ["bash", "-c", line],
        env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"},
        cwd=shutil.copytree(release, tmp_path / "copy"),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert is_kept(parsed(printed), parsed(done.stdout)), done.stdout + done.stderr
