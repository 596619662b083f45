"""watch, in a real terminal."""

import re

import pytest

pytestmark = pytest.mark.not_for_tsan


def test_stepping_shows_the_board_the_stack_and_the_reason(terminal):
    terminal.watch("queens 4")
    terminal.wait("step 0,", "(empty)", "filled = 0")
    terminal.press("Right", "Right", "Right")
    screen = terminal.wait(
        "step 3,",
        "filled = 1",
        "row 2, column 2 rejected",
        "row 1, column 1 conflict",
        "the queen in row 1 attacks it along a diagonal.",
    )
    assert (screen.count("<♛>"), screen.count("(♛)"), screen.count("×")) == (1, 1, 5)
    terminal.press("Left")
    terminal.wait("step 2,", "row 2, column 1 rejected", "along a column.")
    terminal.press("n")
    terminal.wait("filled = 4", "row 4, column 3 solution", "this is solution 1.")
    terminal.press("n")
    terminal.wait("this is solution 2.")
    terminal.press("p")
    terminal.wait("this is solution 1.")
    terminal.press("q")
    terminal.assert_restored(0)


def test_playing_ends_by_saying_what_the_empty_stack_means(terminal):
    terminal.watch("queens 3")
    terminal.wait("paused, speed 2/s")
    terminal.press("+", "+", "+", "+", "+", "-", " ")
    terminal.wait("finished, speed 100/s", "The stack is empty", "no solution exists")
    terminal.press("r")
    terminal.wait("step 0, paused")


def test_a_long_search_can_be_paused_and_interrupted(terminal):
    terminal.watch("queens 60")
    terminal.wait("step 0,")
    terminal.press("n")
    terminal.wait("searching")
    terminal.press(" ")
    terminal.wait("paused")
    terminal.press("n")
    terminal.wait("searching")
    terminal.press("C-c")
    terminal.assert_restored(130)


def test_any_size_of_window_will_do(terminal):
    terminal.watch("queens 8")
    terminal.wait("step 0,")
    terminal.press("n")
    terminal.wait("this is solution 1.")
    for size in [(2, 2), (1, 30), (200, 1), (13, 7), (30, 12), (41, 9), (200, 60)]:
        terminal.resize(*size)
        terminal.press("Right", "Left")
        terminal.wait(*["this is solution 1.", "filled = 8"] * (size[0] >= 30 and size[1] >= 9))
    assert terminal.wait("row 1, column 1", "q quit").count("♛") == 8
    terminal.press("q")
    terminal.assert_restored(0)


@pytest.mark.parametrize("setting", ["LC_ALL=C NO_COLOR=1", "LC_ALL=POSIX TERM=vt100"])
def test_a_plain_terminal_gets_plain_characters(terminal, setting):
    (terminal.folder / "é.txt").write_text(". . . .\n" * 4)
    terminal.watch("queens é.txt", before=setting)
    terminal.wait("step 0,")
    terminal.press("l", "l")
    assert terminal.wait("<Q>", "(Q)", "queens ?.txt").isascii()
    assert not re.search(r"\x1b\[[34]8;", terminal.tmux("capture-pane", "-p", "-e"))


def test_a_game_is_labelled(terminal):
    terminal.watch("sugar 2")
    terminal.wait("is this one good for Horace?")
    terminal.press("n")
    terminal.wait("The game is over and", "Horace plays 1")
    terminal.press("e")
    terminal.wait("Horace to move good", "Horace wins with perfect play.")


def test_the_board_may_come_down_a_pipe(terminal):
    terminal.watch("queens -", before="echo 1 2 . . |")
    terminal.wait("step 0,")
    terminal.press("Right")
    terminal.wait("no solution exists, because the queens at row 1, column 1 and row 2")


def test_a_terminal_that_cannot_draw_is_told_the_cure(terminal):
    terminal.watch("queens 4", before="TERM=dumb")
    terminal.wait("set TERM")
    terminal.assert_restored(2)


def test_a_terminal_of_direct_colours_gets_more_than_blue(terminal):
    terminal.watch("queens 4", before="TERM=xterm-direct")
    terminal.wait("step 0,")
    screen = terminal.tmux("capture-pane", "-p", "-e")
    grounds = re.findall(r"48[;:]2[;:]+(\d+)[;:](\d+)[;:](\d+)", screen)
    assert len({(red, green) for red, green, _ in grounds}) >= 2
