"""The playground, opened from its file. Its answers are held equal to the command's."""

import random
import shlex
from urllib.parse import urlencode

import pytest
from browser import resize
from support import BUILD, EXAMPLES, HOSTILE, SANITIZED, run, trace

FILE = BUILD / "playground.html"
pytestmark = [
    pytest.mark.plain_build,
    pytest.mark.skipif(not SANITIZED and not FILE.exists(), reason="needs scripts/playground"),
]

SUMS = """return {
  start = function() return 4 end,
  choices = function(left) return { 1, 2 } end,
  apply = function(left, term) return term <= left and left - term or nil end,
  solved = function(left) return left == 0 end,
}
"""


class Playground:
    def __init__(self, page):
        self.page = page
        page.browser.get(FILE.as_uri())
        page.script("localStorage.clear()")

    def open(self, **fields):
        self.page.browser.get("about:blank")
        self.page.browser.get(f"{FILE.as_uri()}#{urlencode(fields)}")

    def wait_for_search(self):
        self.page.wait(lambda: self.page.text("#position") and not self.page.texts(".outdated"))

    def press(self, name):
        self.page.find(f"#{name}").click()

    def ask(self, verb):
        """The command that it shows, and the lines that this printed."""
        self.press(f"verb-{verb}")
        self.page.wait(lambda: self.page.text("#status") not in ("", "Running…"))
        command, *lines = self.page.texts("#output div")
        return shlex.split(command)[2:], lines

    def assert_agrees(self, verb, folder):
        words, lines = self.ask(verb)
        done = run(*words, "--threads", 1, cwd=folder, status=None)
        assert sorted(lines) == sorted((done.stdout + done.stderr).splitlines()), words
        assert done.returncode == 0, done.stderr

    def type(self, *keys):
        self.page.script("document.querySelector('.cm-content').focus()")
        self.page.press(*keys)


@pytest.fixture
def playground(page):
    return Playground(page)


@pytest.fixture
def any_playground(any_page):
    return Playground(any_page)


def test_it_is_one_small_file_with_its_licences(playground):
    assert FILE.stat().st_size < 2_500_000
    licences = playground.page.text("#licence-text")
    for holder in "Lua.org", "LESSER GENERAL PUBLIC", "Petri Lehtinen", "Marijn Haverbeke":
        assert holder in licences


def test_every_subject_is_watched_and_answered_as_the_command_does(playground):
    page = playground.page
    subjects = page.script("return [...subject.querySelectorAll('option')].map(o => o.value)")
    assert len(subjects) >= 20
    (page.folder / "board.txt").write_text(". . . . . .\n" * 6)
    for example in EXAMPLES.glob("*.*"):
        (page.folder / example.name).symlink_to(example)
    for subject in subjects:
        extra = {"args": "5x4"} if subject == "connect4" else {}
        playground.open(subject=subject, step=5, **extra)
        playground.wait_for_search()
        assert (page.step, page.text("#output")) == (5, ""), subject
        playground.assert_agrees("solve", page.folder)
        if subject not in ("slide", "chain", "connect4"):
            playground.assert_agrees("count", page.folder)


def dominoes(rows, columns):
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    pairs = [(a, b) for a in cells for b in [(a[0] + 1, a[1]), (a[0], a[1] + 1)] if b in cells]
    return "".join(" ".join(f"{r}.{c}" for r, c in line) + "\n" for line in [cells, *pairs])


def random_board(seed):
    chance = random.Random(seed)
    size = 9 + seed
    return "".join(" ".join(chance.choices(".#", [5, 1], k=size)) + "\n" for _ in range(size))


def random_cover(seed):
    chance = random.Random(seed)
    head = [f"{chance.choice(['', '1:2|', '2|'])}p{i}" for i in range(12)] + ["|", "s", "t"]
    options = [
        [f"p{i}" for i in chance.sample(range(12), chance.randint(1, 3))]
        + chance.choice([[], [], ["s:a"], ["s:b"], ["t"]])
        + [f"|{chance.randint(1, 9)}"]
        for _ in range(45)
    ]
    return "".join(" ".join(line) + "\n" for line in [head, *options])


# Addresses have 32 bits in the playground, so these reach counts past 2^32 and 2^64.
WIDE = [
    ("queens", "board.txt", ("." * 14 + "\n") * 14, ""),
    ("queens", "board.txt", ("." * 13 + "\n") * 13, "--unique"),
    *[("queens", "board.txt", random_board(seed), "") for seed in range(6)],
    ("cover", "rota.dlx", dominoes(14, 14), ""),
    ("cover", "rota.dlx", dominoes(10, 10), "--each-option"),
    *[("cover", "rota.dlx", random_cover(n), ["", "--by-cost"][n % 2]) for n in range(6)],
    ("subset_sum", "subset_sum.lua", None, " ".join(map(str, [2000, *range(1, 90)]))),
    ("lcs", "lcs.lua", None, "ab" * 30 + " " + "ba" * 30 + " --by-cost"),
    ("tictactoe", None, None, "--by-depth"),
    ("sugar", None, None, "4"),
    ("connect4", None, None, "4x4"),
]


def test_large_counts_equal_the_command_s(playground):
    for subject, file, text, args in WIDE:
        rules = {"rules": text or (EXAMPLES / file).read_text()} if file else {}
        if file:
            (playground.page.folder / file).write_text(rules["rules"])
        playground.open(subject=subject, args=args, **rules)
        playground.page.wait(lambda: playground.page.text("h1"))
        playground.assert_agrees("count", playground.page.folder)


def test_an_estimate_equals_the_command_s(playground):
    (playground.page.folder / "board.txt").write_text(". . . . . .\n" * 6)
    playground.open(subject="queens")
    playground.wait_for_search()
    words, lines = playground.ask("estimate")
    expected = run(*words, cwd=playground.page.folder).stdout.splitlines()
    assert lines[0].split()[0] == expected[0].split()[0] and len(lines) == len(expected)


def test_a_search_goes_past_the_length_of_a_page(any_playground):
    page = any_playground.page
    step = 120_000
    any_playground.open(subject="queens", rules=("." * 11 + "\n") * 11, step=step)
    page.wait(lambda: page.text("#position") and page.step == step)
    assert page.text("#notice") == "" and page.text("#position").endswith("+")
    stack = []
    for event in trace("queens", 11, "--limit", 400)[:step]:
        if event["event"] in ("push", "shift", "pop"):
            stack = stack[: event["depth"] - 1] + [c for c in [event.get("choice")] if c]
    expected = [f"row {row}, column {column}" for row, column in enumerate(stack, 1)]
    assert page.texts("#stack span")[::-1] == expected


def test_the_keyboard_alone_gives_a_queen_counts_and_steps(any_playground):
    page = any_playground.page
    any_playground.open()
    any_playground.wait_for_search()

    def tab_to(selector):
        for _ in range(40):
            page.press("TAB")
            if page.script("return document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#squares button")
    page.press("RIGHT", " ", "DOWN", " ", " ")
    assert page.texts(".cm-line")[:2] == [". Q . . . .", ". # . . . ."]
    tab_to("#verb-count")
    page.press("ENTER")
    page.wait(lambda: page.texts("#output div")[1:] == ["1"])
    any_playground.wait_for_search()
    tab_to("#forward")
    page.press("n")
    page.wait(lambda: "solution 1" in page.text("#sentence"))


def test_an_error_points_at_its_line_and_the_steps_before_it_remain(any_playground):
    page = any_playground.page
    any_playground.open(subject="nim", rules=SUMS.replace("left == 0", "left < 2 and left.x"))
    page.wait(lambda: page.texts("#output .error"))
    assert "nim.lua:5:" in page.text("#output") and page.texts(".cm-lint-marker-error")
    page.find("#output button").click()
    assert "solved" in page.script("return getSelection().anchorNode.parentElement.innerText")
    page.wait(lambda: page.text("#position"))


@pytest.mark.parametrize("verb", ["watch", "count"])
def test_an_endless_script_is_stopped_and_no_edit_is_lost(any_playground, verb):
    page = any_playground.page
    any_playground.open(subject="subset_sum")
    any_playground.wait_for_search()
    any_playground.type(*"while true do end ")
    any_playground.press(f"verb-{verb}")
    page.wait(lambda: page.find("#stop").get_attribute("aria-disabled") == "false")
    any_playground.press("stop")
    assert page.text("#status") == "Stopped before the end."
    assert page.find("#stop").get_attribute("aria-disabled") == "true"
    any_playground.type(*"--")
    page.browser.refresh()
    page.wait(lambda: page.texts(".cm-line"))
    assert page.texts(".cm-line")[0].startswith("while true do end --")
    assert page.find("#subject").get_property("value") == "subset_sum"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end", "memory"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("for i = 1, 5000 do print(i) end error('enough')", "enough"),
    ],
)
def test_a_greedy_script_is_ended(playground, code, message):
    playground.open(subject="nim", rules=f"{code}\n{SUMS}")
    playground.page.wait(lambda: message in playground.page.text("#output"))
    assert len(playground.page.texts("#output div")) < 1100


def test_a_link_holds_the_rules_and_the_step_and_replaces_no_edit(any_playground):
    page = any_playground.page
    any_playground.open(subject="nim")
    any_playground.wait_for_search()
    any_playground.type(*"-- mine ")
    any_playground.open(subject="nim", rules=SUMS, args="")
    any_playground.wait_for_search()
    page.press("n")
    link, sentence = page.script("return location.href"), page.text("#sentence")
    page.browser.get("about:blank")
    page.browser.get(link)
    page.wait(lambda: page.text("#sentence") == sentence)
    assert "solution 1" in sentence and page.find("#subject").get_property("value") == "link 1"
    page.script("subject.value = 'nim'; subject.dispatchEvent(new Event('change'))")
    assert page.texts(".cm-line")[0].startswith("-- mine")


def test_a_script_reaches_no_file_or_program_and_its_text_stays_text(any_playground):
    page = any_playground.page
    (page.folder / "secret").write_text("hidden")
    rules = f"""print(io.open("{page.folder}/secret") and "read" or "no file")
    pcall(os.execute, "touch {page.folder}/made")
    local text = [==[{HOSTILE}]==]
    print(text)
    return {{ start = function() return text end,
      moves = function(p) return #p > 1 and {{text}} or {{}} end,
      apply = function() return "x" end, show = function(p) return p end }}"""
    any_playground.open(subject="nim", rules=rules, step=1)
    any_playground.wait_for_search()
    assert page.texts("#output div")[:2] == ["no file", HOSTILE]
    assert HOSTILE in page.text("#sentence")
    any_playground.press("verb-play")
    page.wait(lambda: page.texts("#moves button") == [HOSTILE])
    assert not (page.folder / "made").exists()
    assert len(page.texts("script")) == 2 and len(page.texts("img")) == 1


def test_the_solver_wins_a_won_game_and_a_move_can_be_taken_back(any_playground):
    page = any_playground.page
    any_playground.open(subject="nim", args="1 2 3")
    any_playground.wait_for_search()
    any_playground.press("verb-play")
    page.wait(lambda: len(page.texts("#moves button")) == 6)
    page.find("#moves button").click()
    page.wait(lambda: "Take back" in page.texts("#match-actions button"))
    page.find("#match-actions button").click()
    page.wait(lambda: len(page.texts("#moves button")) == 6)
    while moves := page.texts("#moves button"):
        page.find("#moves button").click()
        page.wait(lambda: "played" in page.text("#turn") and page.texts("#moves button") != moves)
    assert "The game is over: Player 2 wins" in page.text("#turn")


@pytest.mark.parametrize("size", [(390, 844), (1366, 768)])
def test_it_fits_a_phone_and_a_desktop(any_playground, size):
    page = any_playground.page
    resize(page.browser, *size)
    any_playground.open(subject="regions", step=3)
    any_playground.wait_for_search()
    assert page.script("return document.documentElement.scrollWidth <= innerWidth")
    assert size[0] < 500 or page.script(
        "return document.documentElement.scrollHeight <= innerHeight"
    )
    for selector in "#editor", "#board", "#tree":
        assert min(page.find(selector).rect[side] for side in ("width", "height")) > 90
    assert size[0] > 500 or page.find("#verb-count").rect["height"] >= 44


def choose(page, place):
    page.script("subject.value = arguments[0]; subject.dispatchEvent(new Event('change'))", place)


def test_opening_a_link_again_keeps_the_edits_to_it(playground):
    for typed in "-- mine ", "":
        playground.open(subject="nim", args="2 2")
        playground.wait_for_search()
        playground.type(*typed)
    assert not playground.page.texts(".cm-line")[0].startswith("-- mine")
    choose(playground.page, "link 1")
    assert playground.page.texts(".cm-line")[0].startswith("-- mine")


def test_an_edit_reaches_another_tab(playground):
    page = playground.page
    playground.open(subject="nim")
    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    playground.open(subject="nim")
    playground.wait_for_search()
    playground.type(*"-- other ")
    page.browser.close()
    page.browser.switch_to.window(first)
    page.wait(lambda: page.texts(".cm-line")[0].startswith("-- other"))


def test_a_reset_can_be_undone_after_another_subject(playground):
    from selenium.webdriver import Keys

    page = playground.page
    playground.open(subject="chain")
    playground.type(*"-- mine ")
    playground.press("reset")
    choose(page, "hex")
    choose(page, "chain")
    playground.type()
    page.actions().key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    assert page.texts(".cm-line")[0].startswith("-- mine")


def test_the_viewer_waits_for_a_search_and_then_has_the_keys(playground):
    page = playground.page
    playground.open(subject="nim", rules="return {")
    page.wait(lambda: page.texts("#output .error"))
    page.press("n", " ", "+")
    assert page.find("main").get_property("inert") and page.find("#verb-play").is_displayed()
    choose(page, "slide")
    playground.press("verb-watch")
    playground.wait_for_search()
    page.press("n")
    assert "solution 1" in page.text("#sentence")


def test_a_link_that_is_pasted_during_play_opens_at_its_step(playground):
    page = playground.page
    playground.open(subject="queens", speed=20)
    playground.wait_for_search()
    page.press(" ")
    link = urlencode({"subject": "nim", "rules": "for i = 1, 3e7 do end " + SUMS, "step": 7})
    page.script("location.hash = arguments[0]", link)
    page.wait(lambda: page.text("#title").startswith("nim.lua"))
    assert page.step == 7
