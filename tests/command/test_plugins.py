"""C plug-ins, built as the header says."""

import pytest
from support import BUILD, ROOT, answer, refusal, tool

pytestmark = pytest.mark.plain_build

# A game with none of the optional functions: take 1 or 2 from 7.
GAME = """
#include <backtrack/plugin.h>
static void start(const void *rules, bt_word *heap) { *heap = 7; }
static size_t moves(const void *rules, const bt_word *heap, bt_move *out)
{ out[0] = 1; out[1] = 2; return *heap < 2 ? *heap : 2; }
static void apply(const void *rules, const bt_word *heap, bt_move take, bt_word *next)
{ *next = *heap - take; }
static bt_status open(int argc, char **argv, bt_game *game, bt_error *error)
{ *game = (bt_game){0, 1, 2, start, moves, apply}; return BT_OK; }
const bt_plugin bt_plugin_entry = {BT_PLUGIN_VERSION, .open_game = open};
"""


def build(folder, source):
    tool(
        "cc",
        "-shared",
        "-fPIC",
        f"-I{ROOT}/include",
        "-xc",
        "-",
        "-o",
        "mine.so",
        input=source,
        cwd=folder,
    )
    return folder / "mine.so"


def test_a_bare_game_has_every_verb(tmp_path):
    game = build(tmp_path, GAME)
    assert answer("count", "mine.so", cwd=tmp_path) == "8\n"
    assert answer("solve", game) == "win 5 1\n"
    assert "6 loss 4" in answer("list", game).splitlines()
    assert "Player 2 wins in 2 plies" in answer("solve", game, "--position", 3, "--show")
    assert "You win." in answer("play", game, stdin="9 1 2 2")
    assert "Player 1 plays 1  6  bad for Player 2" in answer("tree", game)
    assert "in decimal" in refusal("solve", game, "--position", "x")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{BT_PLUGIN_VERSION", "{99", "built for version 99"),
        ("bt_plugin bt_plugin_entry", "bt_plugin other", "must define bt_plugin_entry"),
        (", .open_game = open", "", "one of open_problem and open_game"),
        ("moves, apply}", "moves}", "needs start, moves and apply"),
        ("return BT_OK", 'return bt_fail(error, BT_BAD_INPUT, "not today")', "mine.so: not today"),
    ],
)
def test_a_faulty_plugin(tmp_path, old, new, message):
    assert message in refusal("count", build(tmp_path, GAME.replace(old, new)))


def test_a_file_that_is_no_shared_object(tmp_path):
    (tmp_path / "text.so").write_text("hello\n")
    assert "cannot load" in refusal("count", tmp_path / "text.so")


def test_the_benchmarks_plugin():
    assert answer("count", BUILD / "queens-plugin.so", 11, "--threads", 5) == "2680\n"
