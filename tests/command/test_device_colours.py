"""The colour split on devices: when it is taken, its checks, its tuning and its estimates."""

import json
import re
import signal
import stat

import pytest
from opencl import ON_DEVICE, engines, faulty, in_both_schemes, needs_pocl, with_settings
from support import (
    BUILD,
    PATIENCE,
    answer,
    has_results,
    refusal,
    run,
    standing,
    start,
    tool,
    wait_until,
)

pytestmark = needs_pocl

SMALL = ["count", "queens", 12, "--scheme", "colours", *ON_DEVICE]


def run_until_a_result(*line, ledger, **options):
    """Returns what the count said."""
    counting = start(*line, "--ledger", ledger, **options)
    wait_until(lambda: has_results(ledger), pause=0.1)
    counting.send_signal(signal.SIGINT)
    return counting.communicate(timeout=PATIENCE)[1]


# --- The scheme ---


@pytest.mark.not_for_tsan
def test_devices_take_the_scheme_that_cpus_do(tmp_path):
    count = ["count", "queens", 21]
    for name, options, scheme in (
        ("whole", [], "colours 1"),
        ("shard", ["--shard", "0/2"], "half-boards 1"),
    ):
        on_cpus, on_device = tmp_path / f"{name}-cpus", tmp_path / f"{name}-device"
        run_until_a_result(*count, *options, ledger=on_cpus)
        run_until_a_result(*count, *options, *ON_DEVICE, ledger=on_device)
        assert standing(on_device)["scheme"] == scheme and engines(on_device) == [["opencl"]]
        run("merge", on_cpus, on_device)


def test_what_cpus_had_a_part_in_is_verified_by_plain_code(tmp_path):
    subject = ["queens", 12, "--scheme", "colours", "--ledger", tmp_path / "a.db"]
    run("count", *subject, *ON_DEVICE, "--threads", 1)
    assert "by the plain engine" in answer("verify", *subject)


# --- Faults ---


def planted(old, new):
    """Changes what the colour split's kernels get from a built-in function."""
    return f"#ifndef BLOCK\n#undef {old}\n#define {old}{new}\n#endif\n"


@pytest.mark.parametrize(
    ("prelude", "message"),
    [
        (planted("bitselect", "(a, b, c) 0U"), "the variant item-loop-128 counted"),
        (planted("popcount", "(a) ((a) ? 1U : 0U)"), "do not add up"),
        ("#ifndef BLOCK\n#error planted\n#endif\n", "cannot compile the kernels"),
    ],
)
@pytest.mark.not_for_tsan
def test_a_device_that_miscounts_colours_counts_only_half_boards(prelude, message, tmp_path):
    broken = faulty(PRELUDE=prelude, XDG_CACHE_HOME=tmp_path)
    for line in SMALL, ["estimate", *SMALL[1:]], ["info", "--tune", *ON_DEVICE]:
        assert message in refusal(*line, **broken)
    assert answer("count", "queens", 12, *ON_DEVICE, **broken) == "14200\n"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"PRELUDE": "#ifdef BLOCK\n#undef rotate\n#define rotate(a, b) a\n#endif\n"}, "the join"),
        ({"PRELUDE": "#ifdef BLOCK\n#error planted\n#endif\n"}, "cannot compile the kernels"),
        ({"FAIL_CALL": "clCreateContext"}, "clCreateContext gave"),
    ],
)
@pytest.mark.not_for_tsan
def test_a_device_that_fails_in_the_join_counts_only_colours(fault, message, tmp_path):
    broken = faulty(**fault, XDG_CACHE_HOME=tmp_path)
    ledger = ["queens", 12, "--ledger", tmp_path / "a.db"]
    run("count", *ledger)
    for line in ["count", "queens", 12], ["estimate", "queens", 12], ["verify", *ledger]:
        assert message in refusal(*line, *ON_DEVICE, **broken)
    assert answer(*SMALL, **broken) == "14200\n"
    assert "1 device" in answer("estimate", "queens", 24, *ON_DEVICE, **broken)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"DROP_AT": 200}, "work undone"),
        ({"DROP_AT": 201}, "work undone"),
        ({"DROP_AT": 202}, "work undone"),
        ({"SPOIL_AT": 200, "SPOIL_WITH": 1}, "do not add up"),
        ({"SPOIL_AT": 200, "SPOIL_WITH": 1 << 23}, "overflow"),
        ({"FAIL_CALL": "clEnqueueNDRangeKernel", "FAIL_AT": 200}, "CL_OUT_OF_RESOURCES"),
    ],
)
@pytest.mark.not_for_tsan
def test_a_fault_during_a_count_spoils_no_unit(fault, message, tmp_path):
    count = ["count", "queens", 16, "--scheme", "colours", "--ledger", tmp_path / "a.db"]
    done = run(*count, *ON_DEVICE, status=2, **faulty(**fault))
    assert done.stdout == "" and message in done.stderr
    assert 0 < standing(tmp_path / "a.db")["done"] < standing(tmp_path / "a.db")["units"]
    assert answer(*count) == "14772512\n"


# --- Variants and tuning ---


@pytest.mark.parametrize("variant", ["item-unrolled-32", "group-loop-32"])
def test_a_variant_can_be_named(variant):
    assert answer(*SMALL, **with_settings(BACKTRACK_VARIANT=variant)) == "14200\n"


@pytest.mark.parametrize(
    ("variant", "message"),
    [("fast", "is no variant"), ("item-loop-7", "is no variant"), ("ptx-loop-64", "lacks the sub")],
)
def test_a_variant_that_cannot_be_had(variant, message):
    assert message in refusal(*SMALL, **with_settings(BACKTRACK_VARIANT=variant))


@pytest.mark.not_for_tsan
def test_extensions_that_do_not_compile_are_left_out(tmp_path):
    claimed = faulty(
        EXTENSIONS="cl_khr_subgroups cl_khr_subgroup_ballot cl_nv_device_attribute_query",
        PRELUDE="#if !defined(BLOCK) && !defined(TEAM_ITEM)\n#error planted\n#endif\n",
        XDG_CACHE_HOME=tmp_path,
    )
    done = run(*SMALL, **claimed)
    assert done.stdout == "14200\n" and re.search("item-loop-128.*planted", done.stderr, re.DOTALL)
    assert "ptx-loop-128 is left out" in run("info", "--tune", *ON_DEVICE, **claimed).stderr
    claimed["env"]["BACKTRACK_VARIANT"] = "ptx-loop-64"
    assert "planted" in refusal(*SMALL, **claimed)


def remembered(cache):
    return [
        path.read_bytes().split(b"\0")[0].decode() for path in cache.glob("backtrack/*.variant")
    ]


@pytest.mark.not_for_tsan
def test_a_long_count_tunes_once_and_a_short_one_never(tmp_path):
    fresh = with_settings(XDG_CACHE_HOME=tmp_path, TMPDIR=tmp_path)
    large = ["count", "queens", 22, "--scheme", "colours", *ON_DEVICE]
    said = run("count", "queens", 16, "--scheme", "colours", *ON_DEVICE, **fresh).stderr
    said += run(*large, "--shard", "7/9000", **fresh).stderr
    said += run(*large, "--time-limit", 2, status=3, **fresh).stderr
    assert "tuned" not in said and not remembered(tmp_path)

    said = run_until_a_result(*large, ledger=tmp_path / "a.db", **fresh)
    assert (
        remembered(tmp_path) == re.findall(r"tuned itself, and takes the variant (\S+)", said) != []
    )
    assert "tuned" not in run_until_a_result(*large, ledger=tmp_path / "b.db", **fresh)


@pytest.mark.not_for_tsan
def test_tuning_by_hand_is_remembered_and_a_damaged_entry_is_ignored(tmp_path):
    slowly = """
#ifdef TEAM_ITEM
uint slowly(uint a, uint b) { for (volatile uint i = 0; i < 64; i++); return rotate(a, b); }
#undef rotate
#define rotate slowly
#endif
"""
    slowed = faulty(PRELUDE=slowly, XDG_CACHE_HOME=tmp_path, TMPDIR=tmp_path)
    lines = answer("info", "--tune", "--json", *ON_DEVICE, **slowed).splitlines()
    tried = {each["variant"]: each["chosen"] for each in map(json.loads, lines)}
    assert {"item-loop-128", "group-loop-128", "group-unrolled-128"} <= tried.keys()
    (chosen,) = (name for name, taken in tried.items() if taken)
    assert chosen.startswith("group-") and remembered(tmp_path) == [chosen]
    assert stat.S_IMODE((tmp_path / "backtrack").stat().st_mode) == 0o700

    slowed["env"]["PRELUDE"] = "#ifdef TEAM_GROUP\n#error planted\n#endif\n"
    assert "planted" in refusal(*SMALL, **slowed)
    (entry,) = tmp_path.glob("backtrack/*.variant")
    entry.write_bytes(entry.read_bytes()[:-1])
    assert answer(*SMALL, **slowed) == "14200\n"


@pytest.mark.not_for_tsan
def test_a_variant_that_miscounts_ends_the_tuning(tmp_path):
    prelude = "#ifdef TEAM_GROUP\n" + planted("bitselect", "(a, b, c) 0U") + "#endif\n"
    wrong = faulty(PRELUDE=prelude, XDG_CACHE_HOME=tmp_path, TMPDIR=tmp_path)
    assert "the variant group-loop-128 counted" in refusal(
        "count", "queens", 24, *ON_DEVICE, **wrong
    )
    done = run("info", "--tune", *ON_DEVICE, status=2, **wrong)
    assert "item-loop-128" in done.stdout and "chosen" not in done.stdout
    assert not remembered(tmp_path)


@pytest.mark.plain_build
def test_compiling_is_no_part_of_an_estimates_time(tmp_path):
    cold = with_settings(POCL_CACHE_DIR=tmp_path)
    assert "1 device" in answer("estimate", "queens", 16, *ON_DEVICE, "--time-limit", 1, **cold)


def test_info_takes_devices_only_to_tune_them():
    assert "--tune" in refusal("info", *ON_DEVICE)
    assert "no usable GPU" in refusal("info", "--tune", **faulty())


# --- Estimates ---


@in_both_schemes
@pytest.mark.not_for_tsan
def test_an_estimate_is_for_the_devices(scheme):
    line = ["estimate", "queens", 26, "--scheme", scheme, *ON_DEVICE]
    made = json.loads(answer(*line, "--json"))
    assert made["devices"] == 1 and made["seconds"] > 0
    assert made["solutions"] == pytest.approx(22317699616364044, rel=0.5)
    assert "to count on 1 device and 2 threads" in answer(*line, "--threads", 2)


def test_an_estimate_of_a_search_is_for_the_threads():
    done = run(
        "estimate", "queens", 8, "--start", "1,2", "--probes", 100, "--threads", 1, *ON_DEVICE
    )
    assert "to count on 1 thread" in done.stdout and "runs on CPUs" in done.stderr


@pytest.mark.plain_build
def test_the_simulation_keeps_its_lanes_busy():
    size, placements, _, _, _, searching, *_ = (
        tool(BUILD / "gpu-simulation", 40, 22).splitlines()[1].split()
    )
    assert size == "22" and 1e11 < float(placements) < 5e11 and int(searching[:-1]) > 90
