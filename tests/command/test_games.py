"""The verbs on games."""

import os
import pty
import resource
import signal
import subprocess
import sys
from unittest.mock import ANY

import pytest
from support import BUILD, PATIENCE, ROOT, answer, read_until, refusal, run, solved, start, tool


@pytest.mark.parametrize("size", [1, 2, 3])
def test_sugar_lists_what_the_oracle_does(size):
    expected = tool(sys.executable, ROOT / "tests/oracles/sugar_oracle.py", "--dump", size)
    assert sorted(answer("list", "sugar", size).splitlines()) == expected.splitlines()


# From two independent programs.
@pytest.mark.parametrize(
    ("size", "plies", "winning"),
    [
        (2, 9, "12"),
        (3, 21, "23"),
        (4, 37, "1234"),
        pytest.param(5, 55, "12345", marks=pytest.mark.plain_build),
    ],
)
def test_sugar_from_the_start(size, plies, winning):
    found = solved("sugar", size, "--each-move")
    assert (found["value"], found["plies"]) == ("win", plies)
    assert "".join(move["move"] for move in found["moves"] if move["value"] == "win") == winning


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("solve dodgem 3", "win 19 "),
        ("solve dodgem 4", "draw - "),
        ("solve tictactoe", "draw - "),
        ("solve tictactoe 4x3 3", "win 7 "),
        ("solve tictactoe 4x4 4", "draw - "),
        ("solve tictactoe 6x5 4 --value-only", "win - "),
        ("solve connect4 5x4", "draw - "),
        ("solve sugar 1", "loss 2 1\n"),
        ("solve connect4 --position 1212121", "loss 0 -\n"),
        ("solve dodgem 8 --position ......x." + "/........" * 6 + "/.o....../x", "win 3 g8-h8\n"),
        ("count tictactoe", "5478\n"),
        ("count tictactoe --position xox/xoo/ox./x", "2\n"),
        ("count sugar 4", "993457\n"),
    ],
)
def test_known_answers(line, expected):
    assert answer(*line.split()).startswith(expected)


@pytest.mark.plain_build
def test_five_by_four_connect_four_has_the_published_number_of_positions():
    assert answer("count", "connect4", "5x4") == "3945711\n"


@pytest.mark.plain_build
def test_sugar_5_has_the_known_number_of_positions():
    assert answer("count", "sugar", 5) == "174002823\n"


@pytest.mark.parametrize("position", ["1,4,2/2,0,1/V", "4,4,4/0,0,0/H", "0,4,4/1,1,4/H"])
def test_sugar_lists_from_any_position(position):
    listed = answer("list", "sugar", 3, "--position", position).splitlines()
    positions = [line.split()[0] for line in listed]
    assert position in positions
    oracle = tool(sys.executable, ROOT / "tests/oracles/sugar_oracle.py", *positions)
    assert listed == oracle.splitlines()


def test_json_has_null_where_there_is_nothing_to_say():
    assert solved("sugar", 1) == {"value": "loss", "plies": 2, "best": "1", "nodes": ANY}
    assert solved("sugar", 1, "--value-only")["plies"] is None
    over = solved("tictactoe", "--position", "xox/xoo/oxx/o", "--each-move")
    assert over == {"value": "draw", "plies": None, "best": None, "moves": [], "nodes": ANY}


def test_a_player_who_cannot_move_passes():
    assert solved("sugar", 2, "--position", "0,3/1,1/H")["best"] == "pass"


def test_list_can_be_cut_short_and_saved(tmp_path):
    assert len(answer("list", "tictactoe", "--limit", 5).splitlines()) == 5
    answer("list", "sugar", 1, "--output", tmp_path / "all.csv")
    assert '"0/0/H",loss,2' in (tmp_path / "all.csv").read_text().splitlines()


@pytest.mark.parametrize("game", ["connect4 4x3", "tictactoe", "dodgem 3", "sugar 3"])
def test_a_listing_reads_back_as_a_batch(game, tmp_path):
    listed = answer("list", *game.split())
    (tmp_path / "all.txt").write_text(listed)
    assert answer("solve", *game.split(), "--positions", tmp_path / "all.txt") == listed


@pytest.mark.parametrize(
    "text",
    [
        "0,0/0,0/H\n1,0/0,0/V",
        "# two positions\r\n\r\n  0,0/0,0/H  win\r\n1,0/0,0/V\t8\r\n",
        '"0,0/0,0/H",win,9\n"1,0/0,0/V",loss,8\n,,\n',
        "0,0/0,0/H;9\n1,0/0,0/V,8\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_as_people_save_it(text, encoding, tmp_path):
    (tmp_path / "batch").write_bytes(text.encode(encoding))
    printed = answer("solve", "sugar", 2, "--positions", tmp_path / "batch")
    assert printed == "0,0/0,0/H win 9\n1,0/0,0/V loss 8\n"


def test_a_bad_batch_is_refused_before_any_work(tmp_path):
    (tmp_path / "batch").write_text("-\n448\n")
    assert "batch:2: position '448'" in refusal(
        "solve", "connect4", "--positions", tmp_path / "batch"
    )
    assert "cell is empty" in refusal("solve", "connect4", "--positions", "-", stdin=",18\n")
    assert "'#REF!'" in refusal("solve", "connect4", "--positions", "-", stdin="#REF!,18\n")
    assert "no position" in refusal("solve", "connect4", "--positions", "-")


def test_a_piped_batch_is_answered_line_by_line():
    with start("solve", "sugar", 1, "--positions", "-", stdin=subprocess.PIPE) as process:
        for position, expected in [("-", "- loss 2\n"), ("1/0/V", "1/0/V win 1\n")]:
            print(position, file=process.stdin, flush=True)
            assert process.stdout.readline() == expected


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve sugar", "'sugar 3'"),
        ("solve sugar 15", "from 1 to 14"),
        ("solve connect4 19x6", "at most 128"),
        ("solve connect4 4453", "after --position"),
        ("solve tictactoe 9x9 5", "1 to 8"),
        ("solve dodgem 99999999999999", "from 2 to 8"),
        ("solve sugar 2 --position 1,0/1,0/H", "two tokens stand on row 1, column 1"),
        ("solve sugar 2 --position 3,3/3,3/H", "both players"),
        ("solve sugar 2 --position 4,0/0,0/H", "past home"),
        ("solve sugar 2 --position 0,0,0/0,0,0/H", "0,0/0,0/H"),
        ("solve connect4 --position 1111111", "column 1 is full"),
        ("solve connect4 --position 12121212", "over"),
        ("solve connect4 16x7 --position x/o", "form " + ("." * 16 + "/") * 7 + "x"),
        ("solve connect4 1x127 --position x/o", "127 rows of 1"),
        ("solve connect4 --position 40", "from 1 to 7"),
        ("solve tictactoe --position xx./.../.../o", "take turns"),
        ("solve tictactoe --position xxx/ooo/.../x", "x has a line"),
        ("solve tictactoe 4x4 3 --position xxx./oo.o/.oo./xxx./o", "no single move"),
        ("solve tictactoe --position x../.../o", "3 rows of 3"),
        ("solve tictactoe --position x../.o./..z/x", "'z' is out of place"),
        ("solve dodgem 3 --position x../x../xoo/x", "starts with only 2"),
        ("solve dodgem 3 --position .../.../.oo/x", "no cars"),
        ("solve sugar 2 --position - --positions -", "not both"),
        ("solve sugar 2 --unique", "does not apply"),
        ("solve queens 8 --each-move", "does not apply"),
        ("check sugar 2", "check is for queens"),
        ("play queens 8", "is a problem"),
        ("play sugar 2 --side left", "first or second"),
    ],
)
def test_what_is_impossible_gets_the_reason(line, words):
    assert words in refusal(*line.split())


@pytest.mark.parametrize(
    "line", ["solve connect4 9x7", "solve sugar 6 --value-only", "solve dodgem 6", "count connect4"]
)
def test_the_time_limit_gives_exit_3(line):
    done = run(*line.split(), "--time-limit", 0.3, status=3)
    assert done.stdout == ""
    assert "--time-limit" in done.stderr


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("count connect4", "memory budget ran out"),
        ("list tictactoe 5x5 4", "memory budget ran out"),
        ("solve dodgem 6 --time-limit 3", "time limit"),
        ("solve connect4 9x7 --time-limit 2", "time limit"),
    ],
)
def test_memory_stays_within_the_budget(line, words):
    cap = 56 << 20
    done = run(
        *line.split(),
        *("--memory", "48M", "--threads", 2),
        status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    )
    assert words in done.stderr


def test_the_library_example():
    # The winner leaves a multiple of four, so each pair of plies takes exactly four.
    assert tool(BUILD / "examples/subtraction") == "take 1, and win in 11 plies\n"


def replies(transcript):
    return [line.split()[-1] for line in transcript.splitlines() if " plays " in line]


def test_play_wins_as_fast_as_it_can():
    played = answer("play", "tictactoe", "--position", "x../oo./x.x/o", "--side", "first")
    assert replies(played) == ["c2"]
    assert "Game over: o wins. You lose." in played


def test_play_loses_as_slowly_as_it_can():
    with start("play", "sugar", 3, stdin=subprocess.PIPE) as process:
        print("hint", file=process.stdin, flush=True)
        plies = 0
        for line in process.stdout:
            plies += line.startswith("Hint") or " plays " in line
            if line.startswith("Hint"):
                print(line.split()[1].rstrip("."), "hint", file=process.stdin, flush=True)
        assert (plies, line) == (21, "Game over: Horace wins. You win.\n")


@pytest.mark.parametrize(
    ("game", "typed", "reason"),
    [
        ("connect4 4x1 --position 12", "1", "column 1 is full"),
        ("tictactoe", "d1", "from a1 to c3"),
        ("sugar 2", "pass", "only when nothing can move"),
        ("sugar 2 --position 0,0/1,1/H", "1", "can jump only one"),
        ("dodgem 3", "a2-a3", "a3 is taken"),
        ("dodgem 3", "a2-off", "right column"),
        ("dodgem 3", "B1-B2", "no car on b1"),
    ],
)
def test_play_explains_an_illegal_move(game, typed, reason):
    played = answer("play", *game.split(), stdin=typed)
    assert reason in played
    assert replies(played) == []


def test_play_undoes_and_gives_values():
    played = answer("play", "sugar", 3, stdin="undo\n1\nundo\nposition\nvalues\nquit\n2\n")
    assert "no move to take back" in played
    assert "\n0,0,0/0,0,0/H\n" in played
    assert "Vera wins in 22 plies" in played
    assert len(replies(played)) == 1


def test_a_hint_over_budget_does_not_end_the_game():
    done = run("play", "connect4", "9x7", "--position", 5, "--time-limit", 0.1, stdin="hint moves")
    assert "No answer: the time limit" in done.stdout
    assert "You can play: 1 2" in done.stdout
    assert "--position 5 --side second" in done.stderr


def test_play_shows_progress_and_can_be_interrupted():
    ours, theirs = pty.openpty()
    settings = {**os.environ, "TERM": "xterm"}
    process = start("play", "connect4", "9x7", stdin=subprocess.PIPE, stderr=theirs, env=settings)
    print("5", file=process.stdin, flush=True)
    read_until(ours, b"searched")
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT
    assert b"--position 5 --side first" in read_until(ours, b"interrupted")
    os.close(ours)
    os.close(theirs)


def test_connect4_from_zero_and_as_a_board():
    game = ["solve", "connect4", "5x5", "--threads", 1, "--each-move"]
    usual = answer(*game, "--position", "33243322")
    assert usual.startswith("loss 16 ")
    for board in "...../..o../.ox../.xo../.xxo./x", "...../..O../.OX../.XO../.XXO.":
        assert answer(*game, "--position", board) == usual
    shifted = answer(*game, "--position", "22132211", "--base", 0).splitlines()[1:]
    assert [f"{int(line[0]) + 1}{line[1:]}" for line in shifted] == usual.splitlines()[1:]
    assert "--base 0" in refusal(*game, "--position", "20")
    assert "does not apply" in refusal("solve", "tictactoe", "--base", 0)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("x../.../o..", "nothing under it"),
        (".../.../xx.", "take turns"),
        (".../x../o..", "no order"),
    ],
)
def test_an_impossible_board_of_connect4(board, cause):
    assert cause in refusal("solve", "connect4", "3x3", "--position", board)


@pytest.mark.parametrize("line", ["3,3,2,4,3,3,2,2", "3 3 2 4 3 3 2 2", '"3";"3";"2";"4";3;3;2;2'])
def test_separated_moves_are_not_taken_for_the_first(line):
    assert "write 33243322" in refusal("solve", "connect4", "5x5", "--positions", "-", stdin=line)


def test_tictactoe_with_either_player_first_and_in_plain_forms():
    lines = answer("list", "tictactoe").splitlines()
    positions, values = zip(*(line.split(" ", 1) for line in lines), strict=True)
    swapped = [position.translate(str.maketrans("xo", "ox")) for position in positions]
    plain = [position[:-2].replace("/", "") for position in positions]
    cells = [",".join(board.replace(".", "b")) for board in plain]
    for words in swapped, plain, cells, [position[:-2].upper() for position in positions]:
        solved = answer("solve", "tictactoe", "--positions", "-", stdin="\n".join(words))
        assert tuple(line.split(" ", 1)[1] for line in solved.splitlines()) == values
    assert answer("count", "tictactoe", "--position", ".../.../.../o") == "5478\n"


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("xx./o../..o o", "win 5"),
        ('"xx./o../..o","o"', "win 5"),
        ("xx./o../..o,o,win", "win 5"),
        ("xx./o../..o/x o", "win 1"),
        ("x,x,x,x,o,o,x,o,o,positive", "loss 0"),
        ("x, b, b, b, o, b, b, b, x", "draw -"),
    ],
)
def test_a_board_or_its_turn_in_cells_of_their_own(line, outcome):
    assert answer("solve", "tictactoe", "--positions", "-", stdin=line).endswith(f" {outcome}\n")
