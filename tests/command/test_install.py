"""An install under any prefix serves the command, C and C++."""

import os

import pytest
from support import BUILD, ROOT, tool

pytestmark = pytest.mark.plain_build

EXAMPLE = ROOT / "examples/first_queens.c"
# The count is by a brute force, and the first solution is from OEIS A141843.
EXPECTED = "500 solutions\n1 3 5 8 10 12 6 11 2 7 9 4\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("prefix")
    tool("cmake", "--install", BUILD, "--prefix", path)
    return path


def test_the_command_runs(prefix):
    assert tool(prefix / "bin/backtrack", "count", "queens", 8, cwd="/") == "92\n"


@pytest.mark.parametrize("language", [("cc", "-xc", "-std=c11"), ("c++", "-xc++", "-std=c++11")])
def test_each_header_compiles_alone(prefix, language):
    headers = sorted(prefix.glob("include/backtrack/*.h"))
    assert len(headers) == len(list(ROOT.glob("include/backtrack/*.h")))
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    for header in headers:
        tool(*language, *strict, f"-I{prefix}/include", header)


def test_pkg_config_builds_the_example(prefix, tmp_path):
    folder = next(prefix.rglob("backtrack.pc")).parent
    settings = {**os.environ, "PKG_CONFIG_PATH": str(folder)}
    flags = tool("pkg-config", "--cflags", "--libs", "backtrack", env=settings).split()
    tool("cc", EXAMPLE, *flags, "-o", tmp_path / "example")
    assert tool(tmp_path / "example") == EXPECTED


def test_find_package_builds_the_example(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\n"
        "project(user C)\n"
        "find_package(backtrack 0.1 REQUIRED)\n"
        f'add_executable(example "{EXAMPLE}")\n'
        "target_link_libraries(example backtrack::backtrack)\n"
    )
    tool("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    tool("cmake", "--build", tmp_path / "build")
    assert tool(tmp_path / "build/example") == EXPECTED
