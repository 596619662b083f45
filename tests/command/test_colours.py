"""The colour split through the command. Totals are from the OEIS, or from the join."""

import json
import shutil

import pytest
from support import ROOT, answer, refusal, run, sql, standing

pytestmark = pytest.mark.usefixtures("in_a_folder")

COLOURS = ["--scheme", "colours"]
KEPT = ROOT / "tests/ledgers/colours-1"


def count(*line, **options):
    return int(answer("count", "queens", *line, **options))


def begin(*line):
    """Starts a long count, and returns how its ledger stands."""
    done = run("count", "queens", *line, "--time-limit", 0.3, status=3)
    return standing(line[line.index("--ledger") + 1]), done.stderr


@pytest.mark.plain_build
def test_a_large_board_has_its_published_count_with_no_option():
    assert count(19, "--ledger", "a.db") == 4968057848
    assert standing("a.db")["scheme"] == "colours 1"


@pytest.mark.parametrize(
    ("line", "total"),
    [([14], 365596), ([15, "--unique"], 285053), ([14, "--start", 1], 11892), (["1,2,.,."], 0)],
)
@pytest.mark.parametrize("way", [[], ["--memory", "1M", "--threads", 3], ["--kernel", "portable"]])
@pytest.mark.not_for_tsan
def test_the_same_answer_in_any_way(line, total, way):
    assert count(*line, *COLOURS, *way) == total
    assert count(*line, *COLOURS, *way, "--ledger", "a.db") == total
    assert standing("a.db")["scheme"] == "colours 1"
    checked = json.loads(
        answer("verify", "queens", *line, "--ledger", "a.db", "--sample", 3, "--json")
    )
    assert (checked["engine"], checked["faults"]) == ("plain", [])


def test_a_tail_may_have_eleven_rows():
    assert count(".,21,.,.,.,1,.,7,.,3,.,.,.,11,.,19,.,.,.,.,.,23,.,9", *COLOURS) == 1129


def test_a_limit_is_kept():
    for limit in 1000, 2000000:
        assert count(15, *COLOURS, "--limit", limit) == limit


def test_too_little_memory_is_named():
    assert "--memory" in run("count", "queens", 30, "--memory", "1M", status=3).stderr


def test_a_shard_is_cut_as_released_unless_a_scheme_is_named():
    book, remarks = begin(22, "--shard", "0/9", "--ledger", "a.db")
    assert book["scheme"] == "half-boards 1" and "shards have --scheme colours" in remarks
    book, remarks = begin(22, "--shard", "0/9", "--ledger", "b.db", *COLOURS)
    assert book["scheme"] == "colours 1" and "faster" not in remarks
    assert "faster" not in run("count", "queens", 12, "--shard", "0/2").stderr
    assert "--scheme half-boards" in run("count", "queens", 12, "--shard", "0/2", *COLOURS).stderr


def test_a_ledger_resumes_by_its_own_scheme():
    assert begin(22, "--ledger", "a.db")[0]["scheme"] == "colours 1"
    assert "the scheme of its ledger" in begin(22, "--ledger", "a.db", "--shard", "1/2")[1]
    begin(22, "--ledger", "b.db", "--scheme", "half-boards")
    assert begin(22, "--ledger", "b.db")[0]["scheme"] == "half-boards 1"
    assert "leave out --scheme" in refusal("count", "queens", 22, "--ledger", "b.db", *COLOURS)


def test_shards_add_up_and_merge_only_within_one_scheme():
    parts = [count(14, *COLOURS, "--shard", f"{i}/3", "--ledger", f"{i}.db") for i in range(3)]
    assert sum(parts) == 365596 and all(parts)
    assert "count    365596\n" in answer("merge", "all.db", "0.db", "1.db", "2.db")
    count(14, "--shard", "2/3", "--ledger", "joined.db")
    for names in ("0.db", "joined.db"), ("joined.db", "0.db"):
        assert "--scheme colours" in refusal("merge", "mixed.db", *names)


def test_a_wrong_total_fails_the_check_modulo_8():
    """Its results are sealed as if they had been counted, and one is too high by 4."""
    shutil.copy(KEPT / "miscounted.db", "a.db")
    for line in ["status"], ["merge", "all.db"], ["count", "queens", 12, "--ledger"]:
        assert "modulo 8" in refusal(*line, "a.db")
    verdict = run("verify", "queens", 12, "--ledger", "a.db", "--sample", "all", status=1).stdout
    assert "1 differs" in verdict


@pytest.mark.parametrize(
    ("name", "line", "total"),
    [
        ("even", [16], 14772512),
        ("odd", [15, "--units", 10], 2279184),
        ("unique", [14, "--unique"], 45752),
        ("given", [14, "--start", 1], 11892),
    ],
)
@pytest.mark.not_for_tsan
def test_a_kept_ledger_resumes(name, line, total):
    shutil.copy(KEPT / f"{name}.db", "a.db")
    assert 0 < standing("a.db")["done"] < standing("a.db")["units"]
    assert count(*line, "--ledger", "a.db") == total


@pytest.mark.plain_build
def test_the_units_of_a_kept_ledger_of_a_large_board_are_the_same():
    kept = sql(shutil.copy(KEPT / "queens-22.db", "kept.db"), "SELECT unit, count FROM results")
    count(22, *COLOURS, "--shard", "7/1000", "--ledger", "a.db")
    assert kept and sql("a.db", "SELECT unit, count FROM results") == kept
    answer("merge", "a.db", "kept.db")


@pytest.mark.parametrize("size", [28, 31, 32])
def test_a_time_limit_ends_a_long_unit(size):
    done = run("count", "queens", size, "--time-limit", 0.5, "--memory", "128M", status=3)
    assert done.stdout == "" and "unfinished" in done.stderr


@pytest.mark.plain_build
def test_an_estimate_times_parts_of_units():
    found = json.loads(answer("estimate", "queens", 21, "--time-limit", 4, "--json"))
    assert "seconds_extrapolated" not in found and 0 < found["seconds_error"] < found["seconds"]
    assert json.loads(answer("estimate", "queens", 32, "--time-limit", 0.2, "--json"))[
        "seconds_extrapolated"
    ]


def test_a_scheme_that_cannot_be_used():
    assert "colours or half-boards" in refusal("count", "queens", 8, "--scheme", "colors")
    assert "does not apply" in refusal("list", "queens", 8, *COLOURS)
    start = ",".join(map(str, [*range(2, 41, 2), *range(1, 24, 2)]))
    assert "is a search" in run("count", "queens", 40, "--start", start, *COLOURS).stderr
