"""Counts on OpenCL devices, which here are PoCL's. tests/c/test_device_*.c test the kernels."""

import json
import re
import shutil
import signal
import subprocess

import pytest
from opencl import (
    DEVICES,
    ON_DEVICE,
    engines,
    faulty,
    in_both_schemes,
    needs_pocl,
    results,
    with_settings,
)
from support import (
    BUILD,
    COMMAND,
    HAS_MPI,
    PATIENCE,
    ROOT,
    answer,
    has_results,
    refusal,
    run,
    sql,
    standing,
    start,
    start_ranks,
    tool,
    wait_until,
)

CL_MEM_OBJECT_ALLOCATION_FAILURE = -4


# --- Asking for devices ---


@pytest.mark.parametrize("text", ["", "a", "0,", ",0", "0,0", "-1", "64", "0 1", "1" * 30])
def test_a_bad_list_of_devices(text):
    assert "--device needs" in refusal("count", "queens", 8, f"--device={text}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count queens 8 --gpu --device 0", "one of the two"),
        ("count queens 8 --gpu --kernel portable", "only with --threads"),
        ("list queens 8 --gpu", "does not apply"),
        ("count tictactoe --device 0", "does not apply"),
        (f"count cover {ROOT}/examples/rota.dlx --gpu", "does not apply"),
    ],
)
def test_options_that_do_not_go_together(line, message):
    assert message in refusal(*line.split())


def test_the_command_does_not_link_opencl():
    assert "OpenCL" not in tool("ldd", COMMAND)


@needs_pocl
def test_without_a_driver(tmp_path):
    bare = with_settings(OCL_ICD_VENDORS=tmp_path)
    assert "devices: none\n  no OpenCL driver" in answer("info", **bare)
    assert "install the device's driver" in refusal("count", "queens", 8, "--gpu", **bare)


@needs_pocl
def test_without_a_library_that_loads(tmp_path):
    for name in ("libOpenCL.so.1", "libOpenCL.so"):
        (tmp_path / name).write_text("not a library" * 100)
    bare = with_settings(LD_LIBRARY_PATH=tmp_path)
    assert answer("count", "queens", 8, **bare) == "92\n"
    assert json.loads(answer("info", "--json", **bare))["devices"] == []
    assert "cannot be loaded" in refusal("count", "queens", 8, "--device", 0, **bare)


@needs_pocl
def test_a_device_that_is_not_there():
    assert "no device 63" in refusal("count", "queens", 8, "--device", "0,63")
    assert "no usable GPU" in refusal("count", "queens", 8, "--gpu", **faulty())


@needs_pocl
@pytest.mark.not_for_tsan
def test_a_device_that_is_too_old():
    old = faulty(AS_OLD=1, AS_GPU=1)
    assert "unusable: it is older than OpenCL 1.2" in answer("info", **old)
    assert "older than" in refusal("count", "queens", 8, *ON_DEVICE, **old)
    assert "is left out" in refusal("count", "queens", 8, "--gpu", **old)


@needs_pocl
@pytest.mark.not_for_tsan
def test_gpu_takes_every_gpu(tmp_path):
    two = faulty(AS_GPU=1, POCL_DEVICES="pthread pthread")
    count = len(json.loads(answer("info", "--json", **two))["devices"])
    ledger = tmp_path / "a.db"
    assert answer("count", "queens", 12, "--gpu", "--ledger", ledger, **two) == "14200\n"
    assert count >= 2 and sql(ledger, "SELECT threads FROM runs") == [(4 * count,)]


# --- All that a count can do ---


@needs_pocl
@pytest.mark.parametrize(
    "line",
    [
        "queens 13",
        "queens 14 --unique",
        "queens 13 --start .,5,.,.,1",
        "queens 13 --threads 2 --kernel portable",
        "queens 20 --shard 5/3000 --memory 16M",
        "queens 24 --units 1000000 --shard 77/1000000 --memory 32M",
        "queens 15 --limit 2000000 --start 1",
        "queens 13 --scheme colours --memory 16M",
        "queens 14 --scheme colours --unique",
        "queens 14 --scheme colours --start .,5,.,.,1",
        "queens 15 --scheme colours --threads 2 --kernel portable",
        "queens 15 --scheme colours --limit 2000000",
        "queens 21 --scheme colours --shard 5/300",
    ],
)
@pytest.mark.not_for_tsan
def test_the_same_answer_as_on_cpus(line):
    done = run("count", *line.split(), *ON_DEVICE)
    assert done.stdout == answer("count", *line.split())
    assert "on CPUs" not in done.stderr


@needs_pocl
@pytest.mark.parametrize("line", ["queens 1", "queens 12 --limit 5", "queens 8 --start 1,2"])
def test_a_count_that_is_no_join_says_so(line):
    done = run("count", *line.split(), *ON_DEVICE)
    assert done.stdout == answer("count", *line.split())
    assert "it runs on CPUs" in done.stderr


@needs_pocl
@pytest.mark.parametrize("first_on_device", [False, True])
@in_both_schemes
def test_a_ledger_passes_between_cpus_and_devices(scheme, first_on_device, tmp_path):
    mixed, plain = tmp_path / "mixed.db", tmp_path / "plain.db"
    count = ["count", "queens", 13, "--scheme", scheme, "--units", 300, "--ledger"]
    run(*count, mixed, "--shard", "1/3", *ON_DEVICE * first_on_device)
    assert answer(*count, mixed, *ON_DEVICE * (not first_on_device)) == "73712\n"
    run(*count, plain)
    assert results(mixed) == results(plain)
    assert engines(mixed)[not first_on_device] == ["opencl"]


@needs_pocl
@pytest.mark.parametrize(
    ("cut", "beside"),
    [([12, "--units", 100], "opencl+portable"), ([15, "--scheme", "colours"], "opencl+plain")],
)
def test_devices_and_cpus_verify_each_other(cut, beside, tmp_path):
    ledger = tmp_path / "a.db"
    subject = ["queens", *cut, "--ledger", ledger]
    run("count", *subject, *ON_DEVICE)
    assert "16 of " in answer("verify", *subject)
    fastest = json.loads(answer("info", "--json"))["kernel"]
    both = [*ON_DEVICE, "--threads", 1]
    for options, engine in ((ON_DEVICE, "opencl"), ([], fastest), (both, beside)):
        verdict = json.loads(answer("verify", *subject, "--sample", "all", "--json", *options))
        assert (verdict["engine"], verdict["faults"]) == (engine, [])
        assert verdict["recounted"] == verdict["units"]
    sql(ledger, "UPDATE results SET count = '1' WHERE unit = 7")
    for options in ON_DEVICE, []:
        assert "unit 7:" in answer("verify", *subject, "--sample", "all", *options, status=1)


@needs_pocl
@pytest.mark.skipif(not HAS_MPI, reason="needs MPI, and a build without sanitizers")
@in_both_schemes
def test_ranks_count_on_devices(scheme, tmp_path):
    ledger = tmp_path / "a.db"
    subject = ["queens", 13, "--scheme", scheme, "--units", 200, "--ledger", ledger, *ON_DEVICE]
    assert start_ranks(2, "count", *subject).communicate(timeout=PATIENCE)[0] == "73712\n"
    assert "none differs" in start_ranks(2, "verify", *subject).communicate(timeout=PATIENCE)[0]
    assert sql(ledger, "SELECT threads, engines FROM runs") == [(8, "opencl ")]


@needs_pocl
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@in_both_schemes
def test_a_signal_saves_the_ledger(scheme, number, tmp_path):
    ledger = tmp_path / "a.db"
    counting = start("count", "queens", 21, "--scheme", scheme, "--ledger", ledger, *ON_DEVICE)
    wait_until(lambda: has_results(ledger), pause=0.1)
    counting.send_signal(number)
    output, remarks = counting.communicate(timeout=PATIENCE)
    assert (output, counting.returncode) == ("", -number)
    assert "the same command resumes" in remarks
    run("verify", "queens", 21, "--ledger", ledger, "--sample", 3)


@needs_pocl
@in_both_schemes
def test_a_time_limit_ends_a_long_unit(scheme):
    count = ["count", "queens", 28, "--scheme", scheme, "--time-limit", 2]
    assert answer(*count, *ON_DEVICE, status=3) == ""


# --- Small and failing devices ---


@needs_pocl
@in_both_schemes
def test_no_device_is_left_idle_for_want_of_memory(scheme):
    count = ["count", "queens", 12, "--scheme", scheme, "--memory", "8M"]
    assert "needs 16384K" in run(*count, *ON_DEVICE, status=3).stderr


@needs_pocl
@pytest.mark.parametrize(
    "limits",
    [
        {"MOST_MEMORY": 32 << 20, "MOST_ALLOCATION": 1 << 20},
        {"MOST_LOCAL": 32 << 10, "MOST_GROUP": 100},
        {"MOST_LOCAL": 32 << 10, "MOST_GROUP": 128, "MOST_KERNEL_GROUP": 64},
    ],
)
@pytest.mark.not_for_tsan
@in_both_schemes
def test_limits_are_respected(scheme, limits):
    count = ["count", "queens", 22, "--scheme", scheme, "--shard", "7/9000"]
    assert answer(*count, *ON_DEVICE, **faulty(**limits)) == answer(*count)


@needs_pocl
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"MOST_MEMORY": 16 << 20}, "too little memory"),
        ({"MOST_LOCAL": 16 << 10}, "too little local memory"),
        ({"PRELUDE": "#error planted\n"}, "cannot compile the kernels"),
        ({"PRELUDE": "#undef bitselect\n#define bitselect(a, b, c) (a)\n"}, "cannot be trusted"),
        ({"FAIL_CALL": "clGetPlatformIDs"}, "gave CL_OUT_OF_RESOURCES when asked"),
        ({"FAIL_CALL": "clGetDeviceInfo"}, "does not describe it"),
    ],
)
@pytest.mark.not_for_tsan
def test_an_unfit_device_is_refused(settings, message):
    assert message in refusal("count", "queens", 12, "--device", 0, **faulty(**settings))


SETTING_UP = [
    "clCreateContext",
    "clCreateProgramWithSource",
    "clBuildProgram",
    "clGetKernelWorkGroupInfo",
    "clReleaseKernel",
]
# With more of them than the self-tests make.
COUNTING = {
    "clCreateCommandQueue": 5,
    "clCreateKernel": 25,
    "clCreateBuffer": 55,
    "clSetKernelArg": 1200,
    "clEnqueueFillBuffer": 200,
    "clEnqueueWriteBuffer": 100,
    "clEnqueueReadBuffer": 300,
    "clEnqueueNDRangeKernel": 400,
    "clWaitForEvents": 700,
    "clGetEventInfo": 1200,
    "clReleaseEvent": 1200,
}


@needs_pocl
@pytest.mark.parametrize(
    ("call", "made"), [(call, 0) for call in [*SETTING_UP, *COUNTING]] + [*COUNTING.items()]
)
@pytest.mark.not_for_tsan
def test_a_call_that_fails_is_named(call, made):
    failing = faulty(FAIL_CALL=call, FAIL_AT=made)
    message = refusal("count", "queens", 13, *ON_DEVICE, **failing)
    assert re.search(rf"device \d+ \(.*\) failed: {call} gave CL_OUT_OF_RESOURCES", message)


@needs_pocl
def test_a_full_device_is_a_budget_that_ran_out():
    full = faulty(
        FAIL_CALL="clEnqueueFillBuffer", FAIL_AT=200, FAIL_CODE=CL_MEM_OBJECT_ALLOCATION_FAILURE
    )
    done = run("count", "queens", 13, *ON_DEVICE, status=3, **full)
    assert done.stdout == "" and re.search("is out of memory.*--memory", done.stderr)


@needs_pocl
@pytest.mark.parametrize("launch", range(400, 405))
def test_a_launch_that_is_lost_spoils_no_unit(launch, tmp_path):
    ledger = tmp_path / "a.db"
    count = ["count", "queens", 13, "--units", 400, "--ledger", ledger]
    assert "work undone" in refusal(*count, *ON_DEVICE, **faulty(DROP_AT=launch))
    assert 0 < standing(ledger)["done"] < standing(ledger)["units"]
    assert answer(*count) == "73712\n"


# --- Tools ---


@pytest.mark.plain_build
@pytest.mark.skipif(not DEVICES or not shutil.which("oclgrind"), reason="needs Oclgrind")
@pytest.mark.parametrize("suite", ["test_device_join", "test_device_colours"])
def test_oclgrind_finds_no_race_or_stray_access(suite, tmp_path):
    log = tmp_path / "log"
    checks = ["--check-api", "--data-races", "--uniform-writes", "--local-mem-size", 48 << 10]
    output = tool("oclgrind", *checks, "--log", log, BUILD / "tests" / suite, "light")
    assert "Oclgrind" in output and log.read_text() == ""


@needs_pocl
@pytest.mark.plain_build
def test_the_packed_benchmark_needs_no_checkout_or_network(tmp_path):
    tool(ROOT / "bench/gpu.sh", "--pack", tmp_path / "pack", **with_settings(BACKTRACK_BUILD=BUILD))
    node = (tmp_path / "pack").rename(tmp_path / "on the node")
    loaded = tool("ldd", node / "backtrack", **with_settings(LD_LIBRARY_PATH=node / "lib"))
    assert set(re.findall(r"(\w+)\.so\S* => (?!.*on the node)", loaded)) <= {"libc", "libm"}
    offline = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*offline, "true"]).returncode:
        offline = []
    sizes = ["--whole", "12 13", "--sampled", 22, "--seconds", 4, "--recounts", 1]
    apart = with_settings(XDG_CACHE_HOME=tmp_path)
    report = tool(*offline, node / "gpu.sh", *ON_DEVICE, *sizes, cwd="/", **apart)
    assert (node / "test_device_colours").exists() and ", chosen" in report
    assert report.count("n = 13: 73712, as published") == report.count("the CPUs agree on 1") == 2
    assert re.search(r"Q\(22\) is about 2\.\d+e\+12, .* hours; .* as fast as pnqueens", report)


@pytest.mark.parametrize(
    "options", ["--whole abc", "--seconds x", "--recounts 0", "--schemes all", "--fast"]
)
def test_the_benchmark_tells_bad_usage_from_a_wrong_count(options):
    done = subprocess.run([ROOT / "bench/gpu.sh", *options.split()], capture_output=True, text=True)
    assert done.returncode == 2 and "The usage" in done.stderr
