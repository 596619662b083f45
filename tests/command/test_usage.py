"""Every verb on every subject, every option on every verb, and mistyped words."""

import re

import pytest
from support import BUILD, EXAMPLES, answer, refusal, run

pytestmark = pytest.mark.not_for_tsan

PROBLEMS = [
    "queens 2,4,1,3",
    f"cover {EXAMPLES}/rota.dlx",
    f"{EXAMPLES}/subset_sum.lua",
    f"{BUILD}/examples/knights.so 4 3",
    f"{EXAMPLES}/costas.c 3",
]
GAMES = ["sugar 2", "connect4 4x2", "tictactoe 2x2 2", "dodgem 2", f"{EXAMPLES}/nim.lua 1 2"]
ON_BOTH = ["count", "list", "solve", "trace", "tree", "watch --format html"]
FOR_PROBLEMS = ["sample", "estimate --probes 9", "verify --ledger a.db"]
VERBS = [*ON_BOTH, *FOR_PROBLEMS, "check", "play", "status", "merge", "info"]


def test_these_are_all_the_verbs_and_subjects():
    overview = answer("--help")
    examples = re.findall(r"^  backtrack (\w+)", overview, re.MULTILINE)
    assert set(examples) == {verb.split()[0] for verb in VERBS}
    assert len(re.findall(r"^  \S.*\n      \S", overview, re.MULTILINE)) == 9


@pytest.mark.parametrize("subject", PROBLEMS + GAMES)
@pytest.mark.parametrize("verb", VERBS)
def test_a_pair_works_or_says_why_not(verb, subject, tmp_path):
    name, *options = verb.split()
    line = [name, *subject.split(), *options]
    is_game = subject in GAMES
    if name == "verify" and not is_game:
        answer("count", *line[1:], cwd=tmp_path)
    if name in ("status", "merge", "info"):
        reason = "takes no subject|ledger|cannot open"
    elif name == "check":
        reason = None if subject.startswith(("queens", "/")) else "check is for queens"
    elif name == "play":
        reason = None if is_game else "is a problem, and play is for games"
    else:
        reason = "is a game, and .* is for problems" if is_game and verb in FOR_PROBLEMS else None
    if reason:
        assert re.search(reason, refusal(*line, cwd=tmp_path))
        assert not list(tmp_path.iterdir())
    else:
        assert answer(*line, stdin="quit\n", cwd=tmp_path)


@pytest.mark.parametrize("verb", [verb.split()[0] for verb in VERBS])
def test_an_option_that_the_help_does_not_list_is_refused(verb):
    values = {"--shard": "0/1", "--side": "first"}
    every = dict(re.findall(r"^  (--\S+) (\S*)", answer("--help"), re.MULTILINE))
    sections = answer(verb, "--help").split("\n\n")[1:]
    assert sections
    for section in sections:
        example = section.split("Example:\n  backtrack ")[1].split()
        for option in every.keys() - {"--help", "--version", *re.findall(r"  (--\S+)", section)}:
            value = [values.get(option, "1")] if every[option] else []
            assert f"{option} does not apply" in refusal(*example, option, *value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cuont queens 8", "did you mean 'count'?"),
        ("Solve queens 8", "did you mean 'solve'?"),
        ("est queens 8", "did you mean 'estimate'?"),
        ("help lsit", "did you mean 'list'?"),
        ("count queen 8", "did you mean 'queens'?"),
        ("count nqueens 8", "did you mean 'queens'?"),
        ("solve tic-tac-toe", "did you mean 'tictactoe'?"),
        ("solve connect", "did you mean 'connect4'?"),
        ("count queens 8 --thread 2", "did you mean '--threads'?"),
        ("count queens 8 -threads 2", "did you mean '--threads'?"),
        ("count queens 8 --timelimit=2", "did you mean '--time-limit'?"),
        ("count queens 8 --uniq", "did you mean '--unique'?"),
        ("count queens 8 --xyzzy", "--help' lists them"),
        ("count queens 8 --timeout 2", "did you mean '--time-limit'?"),
        ("count queens 8 -j 2", "did you mean '--threads'?"),
        ("count dlx a", "did you mean 'cover'?"),
        ("version", "did you mean '--version'?"),
        ("count queens 4 --output --json", "--output needs a file name"),
        ("count queens 4 --start 1 --start 2", "--start is given twice"),
        ("zebra", "--help' lists them"),
        ("x" * 5000, "--help' lists them"),
        ("queens 8", "a verb comes before the subject"),
        ("count 8", "as in 'queens 8'"),
        ("count pentominoes.dlx", "'cover FILE'"),
    ],
)
def test_a_mistyped_word_gets_a_suggestion(line, words):
    assert words in refusal(*line.split())


def test_a_kernel_that_has_no_part_is_remarked_on():
    done = run("count", "queens", 12, "--limit", 2, "--kernel", "portable")
    assert done.stdout == "2\n" and "this count is a search" in done.stderr
