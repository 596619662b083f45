"""An install under any prefix, or from a package, serves the command, C and C++."""

import os
import re
import shutil

import pytest
from support import BUILD, ROOT, answer, tool

pytestmark = pytest.mark.plain_build

EXAMPLE = ROOT / "examples/first_queens.c"
# The count is by a brute force, and the first solution is from OEIS A141843.
EXPECTED = "500 solutions\n1 3 5 8 10 12 6 11 2 7 9 4\n"


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {programs}")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after the install, as a home folder may be."""
    path = tmp_path_factory.mktemp("prefix")
    tool("cmake", "--install", BUILD, "--prefix", path / "first")
    return (path / "first").rename(path / "second")


def check_command(prefix):
    command = prefix / "bin/backtrack"
    assert tool(command, "count", "queens", 12, cwd="/") == "14200\n"
    assert tool(command, "solve", prefix / "share/doc/backtrack/examples/nim.lua", 1, 2, cwd="/")
    assert tool(command, "count", prefix / "share/doc/backtrack/examples/costas.c", 6) == "116\n"


def test_the_command_runs(prefix):
    check_command(prefix)


@needs("git")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_clone_installs_without_opencl_or_mpi(tmp_path):
    clone, build = tmp_path / "clone", tmp_path / "clone/build"
    tool("git", "clone", "--quiet", "--depth", 1, ROOT.as_uri(), clone)
    options = [f"-DBACKTRACK_{part}=OFF" for part in ("TESTS", "OPENCL", "MPI")]
    options += ["-DBACKTRACK_WERROR=ON", "-DCMAKE_BUILD_TYPE=None"]
    tool("cmake", "-S", clone, "-B", build, *options)
    tool("cmake", "--build", build, "--parallel", os.cpu_count())
    tool("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    shutil.rmtree(clone)
    check_command(tmp_path / "prefix")
    assert "this build has no OpenCL" in tool(tmp_path / "prefix/bin/backtrack", "info")


@needs("dpkg-deb", "dpkg-shlibdeps", "file")
def test_the_debian_package(tmp_path):
    tool("cpack", "-B", tmp_path, cwd=BUILD)
    (package,) = tmp_path.glob("backtrack_*.deb")
    depends = tool("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libgmp", "liblua5.4", "libsqlite3", "libjansson"))
    assert "mpi" not in depends and "opencl" not in depends
    tool("dpkg-deb", "--extract", package, tmp_path / "root")
    check_command(tmp_path / "root/usr")
    assert list((tmp_path / "root/usr").rglob("libbacktrack.so.1"))


@pytest.mark.parametrize("language", [("cc", "-xc", "-std=c11"), ("c++", "-xc++", "-std=c++11")])
def test_each_header_compiles_alone(prefix, language):
    headers = sorted(prefix.glob("include/backtrack/*.h"))
    assert len(headers) == len(list(ROOT.glob("include/backtrack/*.h")))
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    for header in headers:
        tool(*language, *strict, f"-I{prefix}/include", header)


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_builds_the_example(prefix, static, tmp_path):
    settings = {**os.environ, "PKG_CONFIG_PATH": str(next(prefix.rglob("backtrack.pc")).parent)}
    asked = ["--cflags", "--libs", *["--static"] * static, "backtrack"]
    flags = tool("pkg-config", *asked, env=settings).split()
    tool("cc", EXAMPLE, *["-static"] * static, *flags, "-o", tmp_path / "example")
    assert tool(tmp_path / "example") == EXPECTED


@pytest.mark.parametrize("target", ["backtrack", "static"])
def test_find_package_builds_the_example(prefix, target, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\n"
        "project(user C)\n"
        "find_package(backtrack 1.0 REQUIRED)\n"
        f'add_executable(example "{EXAMPLE}")\n'
        f"target_link_libraries(example backtrack::{target})\n"
    )
    tool("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    tool("cmake", "--build", tmp_path / "build")
    assert tool(tmp_path / "build/example") == EXPECTED
    assert ("libbacktrack" in tool("ldd", tmp_path / "build/example")) == (target != "static")


@needs("mandoc")
def test_the_man_page_is_sound_and_has_all_of_the_help(prefix):
    path = prefix / "share/man/man1/backtrack.1"
    assert tool("mandoc", "-Tlint", "-Werror", path) == ""
    page = " ".join(re.sub(".\b", "", tool("mandoc", "-Tascii", "-Owidth=300", path)).split())
    for line in re.findall(r"^  (--.*|backtrack .*)", answer("--help"), re.MULTILINE):
        assert " ".join(line.split()) in page


# What is typed; what the shell must offer; and what it must not.
COMPLETIONS = [
    ("", "count merge", "queens"),
    ("--threads 2 count ", "queens sugar", "solve"),
    ("play ", "sugar own.lua", "queens"),
    ("count queens 8 --", "--unique --gpu", "--each-move"),
    ("count sugar 3 --", "--position --json", "--unique"),
    ("solve own.lua --", "--show --each-move", "--unique"),
    ("count queens --kernel ", "avx2 neon", "own.lua"),
    ("status ", "own.lua other.db", "queens"),
    ("count queens 8 --ledger ", "own.lua other.db", "--json"),
]
SHELLS = {
    "bash": ("bash --norc", "source {}/bash-completion/completions/backtrack"),
    "zsh": ("zsh -f", "fpath=({}/zsh/site-functions $fpath); autoload compinit; compinit -u -D"),
    "fish": ("fish --no-config", "source {}/fish/vendor_completions.d/backtrack.fish"),
}


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in SHELLS])
def test_completions(prefix, shell, terminal):
    start, load = SHELLS[shell]
    (terminal.folder / "own.lua").touch()
    (terminal.folder / "other.db").touch()
    (terminal.folder / "load").write_text(load.format(prefix / "share"))
    terminal.resize(200, 100)
    terminal.press(f"HOME=$PWD PATH={prefix}/bin:$PATH {start}", "Enter")
    terminal.press("source ./load; printf 'is%s\\n' ready", "Enter")
    terminal.wait("isready")
    for number, (typed, offered, withheld) in enumerate(COMPLETIONS):
        # C-u drops the last line. After C-c, bash can lose the next key while it takes the signal.
        terminal.press("C-u", f"clear; printf 'try%s\\n' {number}", "Enter")
        terminal.wait(f"try{number}")
        terminal.press(f"backtrack {typed}", *["Tab"] * (1 + (shell == "bash")))
        if shell != "fish" and offered.startswith("own"):
            terminal.press("Tab")  # the first only adds the letter that the names share
        screen = terminal.wait(*offered.split())
        assert not re.search(rf"(^|  ){withheld}(  |$)", screen, re.MULTILINE), screen
