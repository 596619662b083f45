"""Ledgers, shards, `status`, `merge` and `verify`. Totals are from the OEIS."""

import json
import math
import os
import random
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from support import (
    BUILD,
    COMMAND,
    EXAMPLES,
    HOSTILE,
    PATIENCE,
    ROOT,
    answer,
    has_results,
    refusal,
    run,
    sql,
    standing,
    start,
    tool,
    wait_until,
)

KEPT = ROOT / "tests" / "ledgers" / "format-1"

SUBJECTS = {
    "even": (["queens", 12], 14200),
    "odd": (["queens", 13], 73712),
    "unique": (["queens", 13, "--unique"], 9233),
    "given": (["queens", 14, "--start", 1], 11892),
    "no solution": (["queens", "1,2,.,."], 0),
    "no square": (["queens", 0], 1),
    "cover": (["cover", KEPT / "dominoes.dlx"], 6728),
    "script": ([EXAMPLES / "toroidal.lua", 11], 88),
    "keys": ([EXAMPLES / "subset_sum.lua", 40, *[1] * 80], math.comb(80, 40)),
    "plug-in": ([BUILD / "queens-plugin.so", 10], 724),
}
each_subject = pytest.mark.parametrize(("subject", "total"), SUBJECTS.values(), ids=SUBJECTS)

# Sums of 1 and 2. A late command's exit status can spoil one solution unseen by the ledger.
SUMS = """
local function spoilt() return os.execute('test -n "$SPOILT"') end
return {
  start = function() return { left = tonumber(arg[1]), terms = 0 } end,
  choices = function(s) return s.left > 1 and { 1, 2 } or s.left > 0 and { 1 } or {} end,
  apply = function(s, term) return { left = s.left - term, terms = s.terms + 1 } end,
  solved = function(s) return s.left == 0 and not (s.terms == tonumber(arg[1]) and spoilt()) end,
}
"""


pytestmark = pytest.mark.usefixtures("in_a_folder")


@pytest.fixture
def book(tmp_path):
    return tmp_path / "book.db"


def count(subject, *options, **more):
    return answer("count", *subject, *options, **more)


def assert_refused_untouched(book, message, *arguments):
    before = book.read_bytes()
    assert message in refusal(*arguments)
    assert book.read_bytes() == before


# --- Resuming ---


@each_subject
def test_any_part_of_a_ledger_resumes_on_other_threads_and_memory(subject, total, book):
    assert count(subject, "--ledger", book, "--threads", 3) == f"{total}\n"
    whole = sql(book, "SELECT unit, count FROM results")
    sql(book, "DELETE FROM results WHERE unit % 7 < 3")
    assert standing(book)["complete"] == (not whole)
    assert count(subject, "--ledger", book, "--threads", 1, "--memory", "24M") == f"{total}\n"
    assert sql(book, "SELECT unit, count FROM results") == whole
    assert (standing(book)["count"], standing(book)["complete"]) == (str(total), True)
    verdict = json.loads(answer("verify", *subject, "--ledger", book, "--sample", "all", "--json"))
    assert (verdict["recounted"], verdict["faults"]) == (len(whole), [])


def test_a_ledger_serves_any_kernel_and_any_spelling_of_the_board(book):
    count(["queens", 8, "--start", "1,5"], "--ledger", book, "--shard", "0/2")
    assert count(["queens", "1,5,.,.,.,.,.,."], "--ledger", book, "--kernel", "portable") == "1\n"


def test_a_finished_ledger_answers_without_a_write(book):
    count(["queens", 10], "--ledger", book)
    before = book.read_bytes()
    printed = count(["queens", 10], "--ledger", book, "--json")
    assert json.loads(printed) == {"count": "724", "complete": True}
    assert book.read_bytes() == before


def test_a_budget_leaves_no_number_and_says_what_is_saved(book):
    done = run("count", "queens", 22, "--ledger", book, "--time-limit", 0.3, status=3)
    assert done.stdout == ""
    assert f"has {standing(book)['done']} of" in done.stderr
    assert "count    unfinished" in answer("status", book)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_running_ledger_can_be_read_but_not_shared_and_a_signal_saves_it(number, book):
    process = start("count", "queens", 22, "--ledger", book, "--threads", 1)
    wait_until(lambda: has_results(book))
    assert standing(book)["running"]
    assert "held by another run" in refusal("count", "queens", 22, "--ledger", book)
    assert "unfinished" in answer("merge", "copy.db", book)
    process.send_signal(number)
    printed, remarks = process.communicate(timeout=PATIENCE)
    assert (printed, process.returncode) == ("", -number)
    assert not standing(book)["running"]
    assert f"has {standing(book)['done']} of" in remarks


# --- Shards and merging ---


@each_subject
@pytest.mark.not_for_tsan
def test_shards_add_up_and_merge_counts_overlap_once(subject, total):
    parts = ["0/3", "1/3", "2/3", "1/2"]
    printed = [
        json.loads(count(subject, "--shard", part, "--ledger", f"{i}.db", "--json"))
        for i, part in enumerate(parts)
    ]
    assert not any(each["complete"] for each in printed)
    if "--unique" in subject:
        assert {each["count"] for each in printed} == {None}
    else:
        assert sum(int(each["count"]) for each in printed[:3]) == total
        assert count(subject, "--shard", "1/3") == printed[1]["count"] + "\n"
    answer("merge", "all.db", "3.db", "0.db", "0.db")
    merged = json.loads(answer("merge", "all.db", "all.db", "1.db", "2.db", "--json"))
    assert (merged["count"], merged["complete"]) == (str(total), True)


def test_each_shard_is_a_fair_sample():
    subtotals = [int(count(["queens", 16], "--shard", f"{i}/4")) for i in range(4)]
    assert sum(subtotals) == 14772512
    assert max(subtotals) < 1.1 * min(subtotals)


def test_there_may_be_more_shards_than_units():
    assert sum(int(count(["queens", 6], "--shard", f"{i}/40")) for i in range(40)) == 4


def test_a_shard_of_a_fuller_ledger_prints_only_its_own(book):
    count(["queens", 12], "--ledger", book)
    alone = count(["queens", 12], "--shard", "2/5")
    assert count(["queens", 12], "--shard", "2/5", "--ledger", book) == alone


def test_status_names_what_is_missing(book):
    for index in 0, 4:
        count(["queens", 14], "--shard", f"{index}/6", "--ledger", book)
    printed = answer("status", book)
    assert "missing  shards 1-3, 5 of 6\n" in printed
    assert "left     about" in printed
    assert standing(book)["missing_shards"] == [[1, 3], [5, 5]]
    count(["queens", 14], "--ledger", "whole.db")
    sql("whole.db", "DELETE FROM results WHERE unit IN (0, 7, 8, 9)")
    assert "missing  units 0, 7-9\n" in answer("status", "whole.db")


def test_an_unfinished_count_of_classes_has_no_subtotal(book):
    assert count(["queens", 12, "--unique"], "--shard", "0/2", "--ledger", book) == ""
    assert standing(book)["count"] is None
    assert "--ledger" in refusal("count", "queens", 12, "--unique", "--shard", "0/2")


def test_a_failed_merge_changes_nothing_and_makes_nothing(book, tmp_path):
    for index in 0, 1:
        count(["queens", 10], "--shard", f"{index}/2", "--ledger", f"{index}.db")
    count(["queens", 11], "--ledger", "other.db")
    shutil.copy("0.db", book)
    assert_refused_untouched(book, "another problem", "merge", book, "1.db", "other.db")
    assert_refused_untouched(book, "cannot open absent.db", "merge", book, "1.db", "absent.db")
    assert "another problem" in refusal("merge", "new.db", "1.db", "other.db")
    assert not list(tmp_path.glob("new.db*"))
    (tmp_path / "empty.db").touch()
    assert "count    724" in answer("merge", book, "empty.db", "1.db")


def test_a_large_merge_that_was_killed_can_be_run_again(book, tmp_path):
    count(["queens", 17], "--units", 50000, "--ledger", book)
    writer = f"""if True:
        import os, sqlite3
        made = sqlite3.connect("all.db", isolation_level=None)
        made.executescript("PRAGMA cache_size = 5; ATTACH '{book}' AS a; BEGIN;"
                           "CREATE TABLE results AS SELECT * FROM a.results")
        os._exit(0)"""
    tool(sys.executable, "-c", writer)
    assert (tmp_path / "all.db").read_bytes()[:100] == bytes(100)
    assert "count    95815104" in answer("merge", "all.db", book)


# --- Wrong results ---


@pytest.fixture
def sums(tmp_path):
    """A subject, with a right ledger and one in which a single unit is wrong."""
    (tmp_path / "sums.lua").write_text(SUMS)
    subject = ["sums.lua", 26, "--units", 8]
    assert count(subject, "--ledger", "right.db") == "196418\n"
    spoilt = {**os.environ, "SPOILT": "1"}
    assert count(subject, "--ledger", "wrong.db", env=spoilt) == "196417\n"
    return subject


def test_verify_and_merge_name_the_unit_that_differs(sums):
    right, wrong = (
        sql(f"{name}.db", "SELECT unit, count FROM results") for name in ("right", "wrong")
    )
    [(unit, good)], [(_, bad)] = set(right) - set(wrong), set(wrong) - set(right)
    printed = answer("verify", *sums, "--ledger", "wrong.db", status=1)
    assert printed.startswith(f"unit {unit}: the ledger has {bad}, and the recount gives {good}\n")
    message = refusal("merge", "all.db", "right.db", "wrong.db")
    assert f"unit {unit}: right.db has {good}, and wrong.db has {bad}" in message


@pytest.mark.not_for_tsan
def test_a_seed_repeats_the_sample(sums):
    def outcome(seed):
        arguments = ["--ledger", "wrong.db", "--sample", 3, "--seed", seed, "--json"]
        verdict = json.loads(start("verify", *sums, *arguments).communicate(timeout=PATIENCE)[0])
        assert verdict["recounted"] == 3
        return len(verdict["faults"])

    outcomes = [outcome(seed) for seed in range(10)]
    assert set(outcomes) == {0, 1}
    assert outcomes == [outcome(seed) for seed in range(10)]


def test_the_largest_seed_is_printed_whole(book):
    count(["queens", 8], "--ledger", book)
    printed = answer("verify", "queens", 8, "--ledger", book, "--seed", 2**64 - 1, "--json")
    assert json.loads(printed)["seed"] == 2**64 - 1


def test_verify_takes_a_kernel_that_did_not_count(book):
    count(["queens", 12], "--ledger", book, "--kernel", "portable")
    usable = [k["name"] for k in json.loads(answer("info", "--json"))["kernels"] if k["usable"]]
    engine = json.loads(answer("verify", "queens", 12, "--ledger", book, "--json"))["engine"]
    assert engine != "portable" or usable == ["portable"]


def test_an_edited_result_is_refused_and_verify_names_it(book):
    count(["queens", 12], "--ledger", book)
    sql(book, "UPDATE results SET count = count + 8 WHERE unit = 17")
    for line in (
        ["count", "queens", 12, "--ledger", book],
        ["status", book],
        ["merge", "all.db", book],
    ):
        assert_refused_untouched(book, "unit 17 has been altered", *line)
    assert "unit 17:" in answer("verify", "queens", 12, "--ledger", book, "--sample", 1, status=1)
    sql(book, "DELETE FROM results WHERE unit = 17")
    assert count(["queens", 12], "--ledger", book) == "14200\n"


def test_no_damage_gives_a_wrong_count(book):
    count(["queens", 14], "--ledger", book, "--shard", "0/2")
    sound, chance, refused = book.read_bytes(), random.Random(1), 0
    for trial in range(60):
        damaged = bytearray(sound[: chance.randrange(1, len(sound))] if trial % 10 == 0 else sound)
        for _ in range(chance.choice([1, 1, 5])):
            damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        book.write_bytes(damaged)
        process = start("count", "queens", 14, "--ledger", book)
        outcome = process.communicate(timeout=PATIENCE)[0], process.returncode
        assert outcome in [("365596\n", 0), ("", 2)]
        assert process.returncode == 0 or book.read_bytes() == damaged
        refused += process.returncode == 2
    assert refused >= 6


# --- Refusals ---


@pytest.mark.parametrize(
    "other",
    [
        ["queens", 11],
        ["queens", 10, "--unique"],
        ["queens", 10, "--start", 2],
        ["queens", 10, "--units", 5],
    ],
)
def test_another_problem_is_refused(other, book):
    count(["queens", 10], "--ledger", book, "--shard", "0/2")
    for verb in "count", "verify":
        assert_refused_untouched(book, "another problem", verb, *other, "--ledger", book)


def test_a_cover_file_may_be_saved_anew_but_not_changed(book, tmp_path):
    text = (KEPT / "dominoes.dlx").read_text()
    count(["cover", "-"], "--ledger", book, stdin=text)
    (tmp_path / "saved.dlx").write_text("| again\n" + text, encoding="utf-16", newline="\r\n")
    assert count(["cover", "saved.dlx"], "--ledger", book) == "6728\n"
    shorter = "".join(text.splitlines(keepends=True)[:-1])
    assert "the input" in refusal("count", "cover", "-", "--ledger", book, stdin=shorter)


@pytest.mark.parametrize(
    "reading",
    [
        "require('more')",
        "dofile('more.lua')",
        "io.open('more.lua'):read('a')",
        "io.lines('more.lua')()",
    ],
)
def test_a_script_and_all_that_it_reads_are_part_of_the_problem(reading, book, tmp_path):
    script, more = tmp_path / "sums.lua", tmp_path / "more.lua"
    script.write_text(f"local _ = {reading}, io.read('a')" + SUMS)
    more.write_text("return 1")
    line = ["count", "sums.lua", 10, "--ledger", book]
    assert answer(*line, stdin="one") == answer(*line, stdin="one") == "89\n"
    assert "another problem" in refusal(*line, stdin="two")
    assert "another problem" in refusal(*line, "unused", stdin="one")
    more.write_text("return 2")
    assert "another problem" in refusal(*line, stdin="one")
    more.write_text("return 1")
    script.write_text(script.read_text() + "-- changed")
    assert "another problem" in refusal(*line, stdin="one")


def test_files_that_swap_their_contents_and_pipes(book, tmp_path):
    (tmp_path / "sums.lua").write_text("local _ = io.open(arg[2]), io.open(arg[3])" + SUMS)
    (tmp_path / "a").write_text("1")
    (tmp_path / "b").write_text("2")
    assert count(["sums.lua", 10, "a", "b"], "--ledger", book) == "89\n"
    (tmp_path / "a").write_text("2")
    (tmp_path / "b").write_text("1")
    assert "another problem" in refusal("count", "sums.lua", 10, "a", "b", "--ledger", book)
    assert "is a pipe" in refusal("count", "sums.lua", 10, "a", "/dev/stdin", "--shard", "0/2")


def test_the_children_of_a_wide_node_share_units(book, tmp_path):
    (tmp_path / "wide.lua").write_text(
        """local all = {} for i = 1, 3001 do all[i] = i end
        return { start = function() return 0 end,
          apply = function(s, c) return s == 0 and c or c + 1 end,
          choices = function(s) return s == 0 and { -1, -9000 } or s == -1 and all or {} end,
          solved = function(s) return s % 3 == 0 and s ~= -1 end }"""
    )
    total = 2 + len([c for c in range(1, 3002) if (c + 1) % 3 == 0])
    assert count(["wide.lua", "--units", 16], "--ledger", book) == f"{total}\n"
    assert 16 <= standing(book)["units"] <= 18
    assert "none differs" in answer("verify", "wide.lua", "--units", 16, "--ledger", book)


def test_a_script_that_fails_leaves_no_result_of_its_failure(book, tmp_path):
    (tmp_path / "sums.lua").write_text(
        SUMS.replace("spoilt()) end", "spoilt() and error('no')) end")
    )
    line = ["count", "sums.lua", 26, "--units", 8, "--ledger", book]
    assert "sums.lua:7: no" in refusal(*line, env={**os.environ, "SPOILT": "1"})
    assert answer(*line) == "196418\n"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 3", "newer format 3"),
        ("PRAGMA application_id = 7", "not a ledger"),
        ("UPDATE problem SET units = units - 1", "damaged"),
        ("UPDATE results SET unit = 99999 WHERE unit = 1", "damaged"),
        ("DELETE FROM problem", "damaged"),
        ("DROP TABLE results", "damaged"),
    ],
)
def test_a_file_that_is_not_a_sound_ledger(statement, message, book):
    count(["queens", 10], "--ledger", book)
    shutil.copy(book, "sound.db")
    sql(book, statement)
    assert_refused_untouched(book, message, "count", "queens", 10, "--ledger", book)
    assert_refused_untouched(book, message, "verify", "queens", 10, "--ledger", book)
    assert_refused_untouched(book, message, "status", book)
    assert_refused_untouched(book, message, "merge", book, "sound.db")


def test_other_files_and_places(book, tmp_path):
    book.write_text("notes\n")
    assert_refused_untouched(book, "not a ledger", "count", "queens", 8, "--ledger", book)
    os.mkfifo("pipe")
    for name in tmp_path, "/dev/null", "pipe", "-", "absent/book.db":
        assert str(name) in refusal("count", "queens", 8, "--ledger", name)
    for line in ["status", "new.db"], ["verify", "queens", 8, "--ledger", "new.db"]:
        assert "cannot open new.db" in refusal(*line)
    refusal("count", "queens", 33, "--ledger", "new.db")
    assert not (tmp_path / "new.db").exists()
    for name in ":memory:", "file:x?mode=memory":
        count(["queens", 8], "--ledger", name)
        assert standing(name)["count"] == "92"


def test_an_answer_never_replaces_a_ledger(book):
    assert "would replace" in refusal("count", "queens", 8, "--ledger", book, "--output", book)
    count(["queens", 8], "--ledger", book)
    for line in ["count", "queens", 8, "--ledger", book], ["status", book]:
        assert_refused_untouched(book, "would replace", *line, "--output", book)
    assert "would replace" in refusal("merge", "all.db", book, "--output", "./all.db")


def test_nothing_that_a_ledger_holds_is_run(book, tmp_path):
    (tmp_path / "sums.lua").write_text(SUMS)
    subject = ["sums.lua", 20, HOSTILE + "\x1b[2J'); DROP TABLE results; --"]
    count(subject, "--ledger", book, "--shard", "0/2")
    sql(book, "CREATE TRIGGER t AFTER INSERT ON results BEGIN DELETE FROM problem; END")
    assert count(subject, "--ledger", book) == "10946\n"
    assert HOSTILE in standing(book)["subject"]
    assert "\x1b" not in answer("status", book)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count queens 8 --shard 3/3", "I from 0"),
        ("count queens 8 --shard 1", "I/N"),
        ("count queens 8 --shard 0/0", "I/N"),
        ("count queens 8 --shard 0/2 --limit 5", "--limit"),
        ("count queens 8 --units 0", "--units needs"),
        ("count tictactoe --ledger x.db", "does not apply"),
        ("list queens 8 --shard 0/2", "does not apply"),
        ("verify queens 8", "--ledger"),
        ("verify queens 8 --ledger x.db --sample 0", "or all"),
        ("status", "one ledger"),
        ("merge x.db", "those to read"),
    ],
)
def test_bad_usage(line, message):
    assert message in refusal(*line.split())


# --- A full disk ---


@pytest.mark.parametrize("room", [100, 20000, 60000])
def test_a_file_that_cannot_grow(room, book):
    line = ["count", "queens", 15, "--ledger", book]
    cap = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    assert "cannot update" in refusal(*line, **cap)
    assert not book.exists() or not standing(book)["complete"]
    assert answer(*line) == "2279184\n"


def test_a_disk_that_is_really_full(tmp_path):
    shell = """
        mkdir small && mount -t tmpfs -o size=128k none small || exit 77
        "$0" count queens 15 --shard 0/9 --ledger small/a.db >/dev/null
        "$0" count queens 15 --ledger small/a.db
        echo "exit $?"
        cp small/* .
    """
    if not shutil.which("unshare") or subprocess.call(["unshare", "-rm", "true"]):
        pytest.skip("needs a mount namespace")
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", shell, COMMAND],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    if done.returncode == 77:
        pytest.skip("needs to mount a small disk")
    assert done.stdout == "exit 2\n"
    assert "disk is full" in done.stderr
    assert standing("a.db")["done"] >= standing("a.db")["units"] // 9
    assert count(["queens", 15], "--ledger", "a.db") == "2279184\n"


# --- Ledgers of the first format. Every release must pass these with the files unchanged. ---


@pytest.mark.parametrize(
    ("name", "subject", "total"),
    [
        ("even", "queens 14", 365596),
        ("odd-unique", "queens 15 --unique --units 100", 285053),
        ("given", "queens 14 --start 1 --units 100", 11892),
        ("sparse", "queens sparse.txt --units 50", None),
        ("cover", "cover dominoes.dlx", 6728),
        ("script", "words.lua 12", 927),
    ],
)
def test_a_kept_ledger_resumes(name, subject, total, tmp_path):
    shutil.copytree(KEPT, tmp_path, dirs_exist_ok=True)
    words, book = subject.split(), f"{name}.db"
    before = standing(book)
    assert 0 < before["done"] < before["units"]
    answer("verify", *words, "--ledger", book, "--sample", "all")
    total = total or len(answer("list", *words[:2]).splitlines())
    count(words, "--ledger", book, "--shard", "1/3")
    assert standing(book)["done"] == before["done"]
    assert count(words, "--ledger", book) == f"{total}\n"


@pytest.mark.parametrize("size", [12, 16])
@pytest.mark.parametrize(
    ("side", "scheme"), [("joined", "half-boards 1"), ("searched", "tightest lines 1")]
)
def test_boards_one_square_apart_keep_their_two_schemes(side, scheme, size, tmp_path):
    shutil.copytree(KEPT.with_name("format-1-threshold"), tmp_path, dirs_exist_ok=True)
    board, book = ["queens", f"{side}-{size}.txt"], f"{side}-{size}.db"
    total = len(answer("list", *board).splitlines())
    for ledger in book, "new.db":
        assert count(board, "--units", 24, "--ledger", ledger) == f"{total}\n"
        assert standing(ledger)["scheme"] == scheme


@pytest.mark.parametrize("size", [22, 27, 28, 30])
def test_a_kept_ledger_of_a_large_board_is_accepted(size, book):
    shutil.copy(KEPT / f"queens-{size}.db", book)
    if size == 22:
        assert answer("verify", "queens", size, "--ledger", book).startswith("2 of 2 ")
    run("count", "queens", size, "--ledger", book, "--time-limit", 0.2, "--memory", "64M", status=3)
