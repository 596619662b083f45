"""Files of rules in C: their functions, their cache, and their crashes."""

import json
import os
import random
import shutil
import stat
import time
from itertools import product

import pytest
from support import (
    EXAMPLES,
    HAS_MPI,
    HOSTILE,
    answer,
    refusal,
    run,
    solved,
    standing,
    start,
    start_ranks,
    svg_nodes,
    trace,
)

COSTAS, WALKS, GOLOMB, DOMINEERING = (
    EXAMPLES / f"{name}.c" for name in ("costas", "walks", "golomb", "domineering")
)
not_for_tsan = pytest.mark.not_for_tsan

# The ways to write a number as a sum of 1s and 2s.
SUMS = {
    "state": "typedef int state;",
    "start": "void start(state *s) { *s = bt_integer_argument(1, 10, 0, 100000000); }",
    "choices": "void choices(const state *s, bt_choices *l) { bt_offer_range(l, 1, 2); }",
    "apply": "bool apply(state *s, int term) { return (*s -= term) >= 0; }",
    "solved": "bool solved(const state *s) { return !*s; }",
}


@pytest.fixture
def rules(tmp_path):
    """Writes a file whose Nth part is on line N + 1."""

    def write(parts=SUMS, before="", name="r.c", **changes):
        path = tmp_path / name
        path.write_text("\n".join([before, *{**parts, **changes}.values()]))
        return path

    return write


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty cache, and a compiler that notes its calls."""
    for name in "home", "tmp", "bin":
        (tmp_path / name).mkdir(mode=0o700)
    noting = tmp_path / "bin/noting-cc"
    noting.write_text(f'#!/bin/sh\necho "$*" >> {tmp_path}/bin/calls\nexec cc "$@"\n')
    noting.chmod(0o700)
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setenv("CC", str(noting))
    return tmp_path / "home"


def calls(home, flag="-shared"):
    return (home.parent / "bin/calls").read_text().count(f" {flag}")


def count(*arguments, **options):
    return int(answer("count", *arguments, **options))


# --- The examples ---


@pytest.mark.parametrize("threads", [1, 3])
def test_published_answers(threads):
    budget = ("--threads", threads)
    costas = [1, 2, 4, 12, 40, 116, 200, 444, 760, 2160]  # OEIS A008404
    assert [count(COSTAS, n, *budget) for n in range(1, 11)] == costas
    walks = {0: 1, 1: 4, 4: 100, 10: 44100, 14: 2374444}  # OEIS A001411
    assert {n: count(WALKS, n, *budget) for n in walks} == walks
    rulers = [0, 1, 3, 6, 11, 17, 25, 34, 44, 55]  # OEIS A003022
    assert [solved(GOLOMB, n, *budget)["cost"] for n in range(1, 11)] == rulers
    assert count(GOLOMB, 7, "--optimal", *budget) == 10  # OEIS A036501, with mirror images


@not_for_tsan
def test_domineering():
    """Breuker, Uiterwijk and van den Herik's squares: the second player wins only 1x1 and 5x5."""
    values = [solved(DOMINEERING, n)["value"] for n in range(1, 6)]
    assert values == ["loss", "win", "win", "win", "loss"]
    assert "Vertical" in answer("solve", DOMINEERING, 3, "--show")
    assert answer("count", DOMINEERING, 2, "--by-depth") == "0 1 1\n1 2 2\n"
    assert answer("play", DOMINEERING, 2, stdin="a1\n").count("#") >= 2


@not_for_tsan
def test_every_verb_agrees_with_the_stepped_search():
    for subject in (COSTAS, 5), (WALKS, 3):
        listed = answer("list", *subject, "--threads", 1).splitlines()
        events = trace(*subject)
        assert [" ".join(e["choices"]) for e in events if "choices" in e] == listed
        assert answer("solve", *subject, "--seed", 1).strip() in listed
        assert set(answer("sample", *subject, "--limit", 9).splitlines()) <= set(listed)
        nodes = 1 + sum(event.get("legal", False) for event in events)
        assert json.loads(answer("count", *subject, "--json"))["nodes"] == str(nodes)
        assert len(svg_nodes(answer("tree", *subject, "--format", "svg"))) == nodes
        guess = json.loads(answer("estimate", *subject, "--json", "--seed", 1, "--probes", 9000))
        assert abs(guess["solutions"] - len(listed)) <= 5 * guess["solutions_error"] + 1e-6
        assert sum(count(*subject, "--shard", f"{k}/3") for k in range(3)) == len(listed)


@not_for_tsan
def test_a_plugin_needs_no_build_line():
    assert count(EXAMPLES / "knights.c", 5, 5) == 1728


# --- The functions ---


@pytest.mark.parametrize("use", ["if (!l->length) bt_offer(l, 2);", "l->items[0] = 2;"])
def test_rules_cannot_reach_into_the_list_of_choices(rules, use):
    choices = f"void choices(const state *s, bt_choices *l) {{ bt_offer(l, 1); {use} }}"
    assert "only_for_bt_offer" in run("count", rules(choices=choices), status=2).stderr


def test_the_type_of_a_state_may_have_an_attribute(rules):
    assert count(rules(state="typedef int state __attribute__((aligned(4)));")) == 89


# Digits with random prices, which rise with the digit. No digit follows itself.
PRICED = {
    "state": "typedef struct { char last; int at, paid; } state; static int price[6][5];",
    "start": """void start(state *s) {
        for (int i = 0; i < 30; i++) price[i / 5][i % 5] = bt_integer_argument(i + 1, 0, 0, 99);
        s->last = -1; }""",
    "choices": "void choices(const state *s, bt_choices *l) {"
    " bt_offer_bits(l, s->at < 6 ? 31 : 0); }",
    "apply": """bool apply(state *s, int digit) {
        if (digit == s->last) return false;
        s->paid += price[s->at++][digit]; s->last = digit; return true; }""",
    "solved": "bool solved(const state *s) { return s->at == 6; }",
    "cost": "int cost(const state *s) { return SIGN * s->paid; }",
}
BOUNDS = """int bound(const state *s) { return cost(s); }
    int choice_bound(const state *s, int digit) {
        return SIGN * (s->paid + price[s->at][digit]);
    }"""
SUBPROBLEM = """typedef struct { char last; long at; } rest;
    rest subproblem(const state *s) { return (rest){s->last, s->at}; }"""


@pytest.mark.parametrize(
    ("sign", "declared", "more"),
    [
        (1, ".never_extends = true", ""),
        (1, ".ordered_by_bound = true", BOUNDS),
        (1, ".ordered_by_bound = true", BOUNDS.split("\n")[0] + SUBPROBLEM),
        (-1, ".ordered_by_bound = true, .goal = BT_GOAL_MAX", BOUNDS + SUBPROBLEM),
        (-1, ".goal = BT_GOAL_MAX", BOUNDS),
    ],
    ids=range(5),
)
def test_questions_about_costs_against_a_brute_force(rules, sign, declared, more):
    path = rules(PRICED, f"enum {{ SIGN = {sign} }}; BT_DECLARE({declared});", more=more)
    words = [w for w in product(range(5), repeat=6) if all(a != b for a, b in zip(w, w[1:]))]
    for seed in range(4):
        chance = random.Random(seed)
        prices = [sorted(chance.choices(range(12), k=5)) for _ in range(6)]
        paid = [sum(row[digit] for row, digit in zip(prices, word)) for word in words]
        asked = (path, *sum(prices, []), "--threads", 1 + seed)
        limit = ("--max-cost" if sign > 0 else "--min-cost", sign * (min(paid) + 5))
        assert solved(*asked)["cost"] == solved(*asked, "--seed", 1)["cost"] == sign * min(paid)
        assert count(*asked) == len(words)
        assert count(*asked, "--optimal") == paid.count(min(paid))
        within = sum(cost <= min(paid) + 5 for cost in paid)
        assert count(*asked, *limit) == len(answer("list", *asked, *limit).splitlines()) == within
    assert answer("check", *asked[:-2], "--time-limit", 0.3).startswith("no fault")


def test_a_key_makes_a_count_of_any_size(rules):
    path = rules(key="static int key(const state *s) { return *s; }")
    assert count(path, 100) == 573147844013817084101  # F(101)


def test_deep_and_wide_searches_keep_to_the_budgets(rules):
    chain = SUMS["choices"].replace("1, 2", "1, 1")
    path = rules(choices=chain)
    assert count(path, 2000000) == 1
    assert run("count", path, 2000000, "--memory", "4M", status=3).stdout == ""
    wide = "void choices(const state *s, bt_choices *l) { bt_offer_range(l, 1, (long)*s * *s); }"
    path = rules(choices=wide, apply="void apply(state *s, int c) { *s = 0; }")
    assert count(path, 1000) == 10**6
    assert run("count", path, 10**8, status=3).stdout == ""
    assert run("count", WALKS, 40, "--time-limit", 0.2, status=3).stdout == ""


@not_for_tsan
def test_a_game_with_a_score_and_texts(rules):
    """The players take one or two coins from a row. The padding of a position means nothing."""
    parts = {
        "position": "typedef struct { char left; long lead; } position;",
        "start": "void start(position *p) { p->left = 6; }",
        "moves": "void moves(const position *p, bt_choices *l) {"
        " bt_offer_range(l, 1, p->left > 1 ? 2 : 1); }",
        "apply": """void apply(position *p, int take) {
            position next; memset(&next, take, sizeof next);
            next.lead = -p->lead - p->left - (take - 1) * (p->left - 1); next.left = p->left - take;
            *p = next; }""",
        "score": "bool score(const position *p, int *margin) { *margin ="
        " p->lead; return !p->left; }",
        "key": "position key(const position *p) { return *p; }",
        "format": "void format(const position *p, char *t) { sprintf(t,"
        ' "%d:%ld", p->left, p->lead); }',
        "parse": "bool parse(position *p, const char *t) { return sscanf(t,"
        ' "%hhd:%ld", &p->left, &p->lead) == 2; }',
    }

    def children(left, lead):
        return [(left - k, -lead - sum(range(left, left - k, -1))) for k in (1, 2) if k <= left]

    def margin(left, lead):
        return max((-margin(*child) for child in children(left, lead)), default=lead)

    def reachable(*position):
        return {position}.union(*(reachable(*child) for child in children(*position)))

    path = rules(parts)
    assert solved(path)["score"] == margin(6, 0)
    assert solved(path, "--position", "5:-2")["score"] == margin(5, -2)
    assert count(path) == len(reachable(6, 0))
    assert answer("check", path).startswith("no fault")


@not_for_tsan
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"solved": "bool solved(const state *s) { return oops; }"}, "r.c:6:"),
        (
            {
                "solved": "bool solved(const state *s) { return !*s; ",
                "choices": "void choices(void) {",
            },
            "r.c:",
        ),
        ({"solved": "bool solved(const char **s) { return !*s; }"}, "r.c:6:"),
        ({"solved": ""}, "has no function 'solved'"),
        ({"state": "#define state int"}, "has no type 'state'"),
        ({"more": "int bound(const state *s) { return 0; }"}, "without a function 'cost'"),
        ({"more": 'const char *key(const state *s) { return ""; }'}, "not a pointer"),
        (
            {"solved": "bool absent(void); bool solved(const state *s) { return absent(); }"},
            "absent",
        ),
        ({"start": 'void start(state *s) { bt_refuse("no %d", 7); }'}, "r.c: no 7"),
        (
            {"state": "typedef void *state;", "start": "void start(state *s) { *s = s; }"},
            "point into itself",
        ),
    ],
)
def test_a_faulty_file(rules, changes, message):
    if "void *" in changes.get("state", ""):
        changes["apply"] = "void apply(state *s, int c) {}"
    assert message in refusal("count", rules(**changes))


@not_for_tsan
def test_arguments_and_misspelt_functions(rules):
    path = rules(more="void udno(state *s, int term) {}")
    for _ in range(2):
        assert "'udno' is ignored" in run("count", path).stderr
    assert "from 0 to 100000000, not '3x'" in refusal("count", path, "3x")
    assert "'4' is one too many" in refusal("count", path, 3, 4)


@not_for_tsan
def test_the_users_names_and_macros_are_their_own(rules):
    names = "static int cost[3], goal, mode, push, pop, at, y0, y1;\n#define self ?\n#define size ?"
    assert count(rules(before=names + '\nstatic const char *note = "undo(";')) == 89


@not_for_tsan
def test_any_name_and_encoding(rules, tmp_path):
    name = "-$(touch x) `touch x`; ??(" + HOSTILE.replace("/", "") + "\n"
    (tmp_path / name).mkdir()
    (tmp_path / name / "two.h").write_text("#define TWO 2")
    path = rules(before='#include "two.h"', name=f"{name}/{name}.c")
    path.write_text(path.read_text().replace("1, 2", "1, TWO"), encoding="utf-16", newline="\r\n")
    assert count("--", path.relative_to(tmp_path), cwd=tmp_path) == 89
    (tmp_path / name / "two.h").write_text("#define TWO 1")
    assert count("--", path.relative_to(tmp_path), cwd=tmp_path) == 1
    assert not (tmp_path / "x").exists()


@pytest.mark.plain_build
@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_clang_compiles_the_examples_without_a_warning(monkeypatch):
    monkeypatch.setenv("CC", "clang")
    for subject, total in ((COSTAS, 6), 116), ((GOLOMB, 4, "--optimal"), 2), ((DOMINEERING, 2), 3):
        done = run("count", *subject)
        assert (done.stdout, done.stderr) == (f"{total}\n", "")


# --- The cache ---


@pytest.mark.plain_build
def test_the_cache_is_keyed_by_all_that_matters(rules, home, tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    header = tmp_path / "own/most.h"
    header.write_text("#ifndef MOST\n#define MOST 2\n#endif")
    choices = SUMS["choices"].replace("1, 2", "1, MOST")
    path = rules(before='#include "most.h"', choices=choices, name="own/r.c")
    time.sleep(3)  # until files are old enough for a manifest
    assert (count(path), calls(home)) == (89, 1)
    before = calls(home, "-E")
    assert (count(path, 9), calls(home), calls(home, "-E")) == (55, 1, before)
    times = header.stat()
    header.write_text(header.read_text().replace("2", "3"))
    os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert (count(path), calls(home)) == (274, 2)
    monkeypatch.setenv("BACKTRACK_CFLAGS", "-DMOST=1")
    assert (count(path), calls(home)) == (1, 3)
    with (tmp_path / "bin/noting-cc").open("a") as compiler:
        compiler.write("# another version\n")
    assert (count(path), calls(home)) == (1, 4)
    for entry in (home / ".cache/backtrack").glob("*.so"):
        entry.write_bytes(entry.read_bytes()[:5000])
    assert (count(path), calls(home)) == (1, 5)
    assert stat.S_IMODE((home / ".cache/backtrack").stat().st_mode) == 0o700
    assert not list((home / ".cache/backtrack").glob("workspace*"))


@pytest.mark.plain_build
def test_many_processes_compile_once(rules, home):
    path = rules()
    processes = [start("count", path) for _ in range(8)]
    assert [process.communicate() for process in processes] == [("89\n", "")] * 8
    assert calls(home) == 1


@pytest.mark.plain_build
def test_a_folder_that_cannot_serve_is_passed_over(rules, home, tmp_path, monkeypatch):
    path, second = rules(), tmp_path / f"tmp/backtrack-{os.geteuid()}"
    (home / ".cache/backtrack").mkdir(parents=True)
    (home / ".cache/backtrack").chmod(0o777)
    assert count(path) == 89
    assert not list((home / ".cache/backtrack").iterdir()) and list(second.glob("*.so"))
    monkeypatch.setenv("HOME", str(path))  # no folder can be made in a file
    second.chmod(0o755)
    assert (count(path), calls(home)) == (89, 2)
    assert list((tmp_path / "tmp").iterdir()) == [second]
    monkeypatch.setenv("TMPDIR", str(path))
    assert "cannot keep compiled rules" in refusal("count", path)


@pytest.mark.plain_build
@pytest.mark.parametrize(("verb", "said"), [("check", "no fault"), ("estimate", "solutions")])
def test_compiling_is_no_part_of_the_time_for_sampling(verb, said, rules, home, tmp_path):
    compiler = tmp_path / "bin/noting-cc"
    slowly = 'case "$*" in *" -shared"*) sleep 1.5; esac\nexec'
    compiler.write_text(compiler.read_text().replace("\nexec", f"\n{slowly}"))
    assert answer(verb, rules(), "--time-limit", 1).startswith(said)
    assert calls(home) == 1


@not_for_tsan
def test_a_missing_compiler(rules, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    assert "needs a C compiler" in refusal("count", rules())


# --- Ledgers and crashes ---


@pytest.mark.plain_build
def test_a_ledger_belongs_to_the_source(rules, tmp_path, monkeypatch):
    (tmp_path / "moved").mkdir()
    for folder in tmp_path, tmp_path / "moved":
        (folder / "own.h").write_text("/* one */")
    ledger = ("--ledger", tmp_path / "l.db", "--units", 20)
    part = count(rules(before='#include "own.h"'), 20, *ledger, "--shard", "0/2")
    path = rules(before='#include "own.h"', name="moved/other.c")
    monkeypatch.setenv("BACKTRACK_CFLAGS", "-O0")
    assert part < count(path, 20, *ledger) == 10946
    assert run("verify", path, 20, *ledger).returncode == 0
    monkeypatch.setenv("BACKTRACK_CFLAGS", "-O0 -DOTHER")
    assert "another problem" in refusal("count", path, 20, *ledger)
    monkeypatch.setenv("BACKTRACK_CFLAGS", "-O0")
    (tmp_path / "moved/own.h").write_text("/* two */")
    assert "another problem" in refusal("count", path, 20, *ledger)


@pytest.mark.skipif(not HAS_MPI, reason="needs MPI, and no sanitizers")
def test_ranks_start_together_on_an_empty_cache(home):
    with start_ranks(3, "count", COSTAS, 9) as process:
        assert process.communicate()[0] == "760\n"
    assert calls(home) == 1


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("deed", "message"),
    [
        ("*(volatile int *)8 = 0", "segmentation fault"),
        ("endless(1)", "endless recursion"),
        ("assert(!*s)", "an abort"),
        ("shared++", "a write to a global variable"),
        ("table[3]++", "memory that start allocated"),
        ("exit(0)", "called exit"),
        ('bt_refuse("too %s", "far")', "r.c: too far"),
    ],
)
def test_a_crash_is_reported(rules, deed, message):
    path = rules(
        before="""static volatile int shared, *table;
            int endless(int n) { volatile int a = n; return a ? endless(a + 1) + a : 0; }""",
        start="void start(state *s) { *s = 10; table = calloc(9, sizeof *table); table[3] = 1; }",
        solved=f"bool solved(const state *s) {{ if (*s == 6) {deed}; return !*s; }}",
    )
    assert message in refusal("count", path, "--threads", 3)
    shown = run("check", path, status=1).stderr
    assert message in shown and shown.endswith("after the choices numbered 2 2\n")


@pytest.mark.plain_build
def test_a_crash_loses_no_recorded_unit(rules, tmp_path):
    crash = 'if (!*s && ++met > 5000 && !access("crash", F_OK)) { sleep(2); abort(); }'
    path = rules(
        before="#include <unistd.h>\nstatic _Thread_local long met;",
        apply=f"bool apply(state *s, int term) {{ *s -= term; {crash} return *s >= 0; }}",
    )
    asked = ("count", path, 22, "--ledger", "l.db", "--units", 30, "--threads", 1)
    answer(*asked, "--shard", "0/30", cwd=tmp_path)
    (tmp_path / "crash").touch()
    assert "crashed" in refusal(*asked, cwd=tmp_path)
    assert standing(tmp_path / "l.db")["done"] >= 1
    (tmp_path / "crash").unlink()
    assert answer(*asked, cwd=tmp_path) == "28657\n"


@not_for_tsan
@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"undo": "void undo(state *s, int term) { *s += term; }"}, "apply"),
        (
            {
                "apply": "bool apply(state *s, int c) { if (c > *s) return"
                " false; *s -= c; return true; }",
                "undo": "void undo(state *s, int term) { ++*s; }",
            },
            "undo",
        ),
        ({"more": "BT_DECLARE(.never_extends = true);"}, "never_extends"),
        (
            {
                "cost": "int cost(const state *s) { return 5; } int"
                " bound(const state *s) { return 0; }",
                "more": "int choice_bound(const state *s, int term) { return 3 * term; }",
            },
            "choice_bound",
        ),
    ],
)
def test_check_finds_faults_in_c(rules, changes, kind):
    assert json.loads(run("check", rules(**changes), "--json", status=1).stdout)["fault"] == kind
