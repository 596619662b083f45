"""The kernels that this CPU cannot run, under emulation."""

import json
import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, ROOT, tool

pytestmark = pytest.mark.plain_build

# What tests/c/kernel_check.c needs: both ways to count, without the runner and so without GMP.
BASE = ["array", "character", "lookalikes", "machine", "pages", "status", "text"]
SOURCES = [
    *(path for path in ROOT.glob("src/queens/join/*.c") if path.name != "job.c"),
    *(path for path in ROOT.glob("src/queens/colours/*.c") if path.name != "job.c"),
    *ROOT.glob("src/queens/kernels/*.c"),
    *(ROOT / f"src/base/{name}.c" for name in BASE),
    *(ROOT / f"src/queens/{name}.c" for name in ("board", "check")),
    *(ROOT / f"tests/c/{name}.c" for name in ("boards", "colour_check", "kernel_check")),
]
FLAGS = ["-std=c11", "-O2", "-D_GNU_SOURCE", "-Isrc", "-Iinclude"]
FLAGS += ["-ffunction-sections", "-Wl,--gc-sections"]
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Werror"]


def need(what, present):
    if not present:
        pytest.skip(f"needs {what}")


def need_on_x86(*programs):
    if platform.machine() != "x86_64":
        pytest.skip("for x86-64 hosts")
    for program in programs:
        need(program, shutil.which(program))


def test_neon_agrees_and_is_chosen_on_arm(tmp_path):
    need_on_x86("aarch64-linux-gnu-gcc", "qemu-aarch64")
    program = tmp_path / "kernel_check"
    tool("aarch64-linux-gnu-gcc", *FLAGS, *STRICT, "-static", *SOURCES, "-o", program, cwd=ROOT)
    assert "agree; the default here is neon" in tool("qemu-aarch64", program, "neon")


def test_avx512_agrees_over_emulated_intrinsics(tmp_path):
    need("SIMDe", Path("/usr/include/simde/x86/avx512.h").exists())
    kernel, program = ROOT / "src/queens/kernels/avx512.c", tmp_path / "kernel_check"
    flags = [*FLAGS, "-DBT_EMULATED_AVX512", "-Wno-psabi"]
    emulation = ["-DSIMDE_ENABLE_NATIVE_ALIASES", "-include", "simde/x86/avx512.h"]
    tool("cc", *flags, *emulation, "-c", kernel, "-o", tmp_path / "kernel.o", cwd=ROOT)
    others = [path for path in SOURCES if path != kernel]
    tool("cc", *flags, *others, tmp_path / "kernel.o", "-o", program, cwd=ROOT)
    assert "agree" in tool(program, "avx512")


@pytest.mark.parametrize("cpu", ["qemu64", "SandyBridge"])
def test_a_cpu_without_avx2_falls_back(cpu):
    need_on_x86("qemu-x86_64")
    emulated = ["qemu-x86_64", "-cpu", cpu, COMMAND]
    assert json.loads(tool(*emulated, "info", "--json"))["kernel"] == "portable"
    assert tool(*emulated, "count", "queens", 15) == "2279184\n"
    assert tool(*emulated, "list", "queens", 4) == "2 4 1 3\n3 1 4 2\n"
    forced = subprocess.run([*emulated, "count", "queens", "8", "--kernel", "avx2"])
    assert forced.returncode == 2
