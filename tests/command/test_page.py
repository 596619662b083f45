"""The page of `watch`, in headless Chromium and Firefox. An error in the console fails a test."""

import json

import pytest
from browser import resize
from support import EXAMPLES, HOSTILE, answer, svg_nodes, svg_text, trace

pytestmark = pytest.mark.plain_build

READ_STEPS = """
const scrubber = document.getElementById("scrubber");
const all = (selector) => [...document.querySelectorAll(selector)];
return arguments[0].map((step) => {
  scrubber.value = step;
  scrubber.dispatchEvent(new Event("input"));
  return {
    stack: all("#stack li[data-step] span").map((at) => at.textContent).reverse(),
    queens: all("#board use").map((at) => [at.y, at.x].map((to) => to.baseVal.value / 10 + 1)),
    filled: all("#filled")[0].textContent,
    lines: all("#code .current").map((at) => at.textContent),
    nodes: all("#tree .node").length,
  };
});
"""


def stacks(events):
    stack = []
    for event in events:
        if event["event"] in ("push", "shift", "pop"):
            stack = stack[: event["depth"] - 1] + [int(c) for c in [event.get("choice")] if c]
        yield stack


@pytest.mark.parametrize(("n", "stride"), [(4, 1), (8, 97)])
def test_every_panel_agrees_with_the_trace_going_backwards(page, n, stride):
    page.open("queens", n)
    assert page.file.stat().st_size < 2_000_000
    assert page.text("#notice") == ""
    events = trace("queens", n)
    expected = list(zip(range(1, len(events) + 1), events, stacks(events)))[::-stride]
    seen = page.script(READ_STEPS, [step for step, _, _ in expected])
    words = {"solution": "report", "end": "stop"}
    for (step, event, stack), shown in zip(expected, seen):
        squares = [list(square) for square in enumerate(stack, 1)]
        assert shown["stack"] == [f"row {row}, column {column}" for row, column in squares]
        assert shown["queens"] == squares
        filled = event["filled"]
        drop = f" → {filled - 1}" if event["event"] == "pop" and filled else ""
        assert shown["filled"] == f"filled = {filled}{drop}"
        (line,) = shown["lines"]
        assert words.get(event["event"], event["event"]) in line
        if n == 4:
            assert shown["nodes"] == 1 + sum(e.get("legal", False) for e in events[:step])


def test_keys_and_the_address(any_page):
    page = any_page
    page.open("queens", 4, fragment="#step=3")
    assert "attacks it along a diagonal" in page.text("#sentence")
    assert (len(page.texts("#board .culprit")), len(page.texts("#board .attacked"))) == (1, 1)
    page.press("RIGHT", "RIGHT", "LEFT")
    assert page.browser.current_url.endswith("#step=4")
    page.press("n")
    assert "solution 1" in page.text("#sentence")
    page.press("a")
    assert page.text("#filled") == "Q = [2 4 1 3]"
    assert "report Q[1..n]" in page.text("#code .current")
    assert "Gauss and Laquière" in page.text("#form-title")
    step = page.step
    page.reload()
    assert (page.step, page.text("#filled")) == (step, "Q = [2 4 1 3]")
    page.press("UP", "UP", "UP", ".", "DOWN")
    assert page.text("#filled") == "Q = [3 1 · ·]"
    for fragment, step in [("#step=9999", 78), ("#7", 7), ("#nonsense", 0)]:
        page.script("location.hash = arguments[0]", fragment)
        page.wait(lambda step=step: page.step == step)
    page.press(*"]]]] ")
    page.wait(lambda: "exactly 2 solutions" in page.text("#sentence"))
    assert page.find("#play").get_attribute("aria-pressed") == "false"


def test_every_control_is_reached_by_tab_and_has_a_name(any_page):
    page = any_page
    page.open("queens", 4)
    controls = page.browser.find_elements(
        "css selector", ":is(button, input, select):not(dialog *)"
    )
    for control in controls:
        page.press("TAB")
        assert page.browser.switch_to.active_element == control
        assert control.accessible_name


def test_the_tree_is_clicked_folded_zoomed_and_dragged(page):
    page.open("queens", 4, fragment="#step=78")
    page.find('#tree [data-step="1"] .fold').click()
    assert (page.step, len(page.texts("#tree .node"))) == (78, 14)
    assert page.text('#tree [data-step="1"] .caption') == "+3"
    page.find('#tree [data-step="1"] .fold').click()
    page.press("r")
    assert len(page.texts("#tree .node.rejected")) > 0
    page.press("r")
    before = page.find('#tree [data-step="4"]').rect
    page.actions().drag_and_drop_by_offset(page.find("#tree"), 40, 30).perform()
    after = page.find('#tree [data-step="4"]').rect
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((40, 30), abs=1)
    page.press("+")
    assert page.find('#tree [data-step="4"]').rect["width"] > 1.3 * before["width"]
    page.actions().move_to_element(page.find('#tree [data-step="4"]')).click().perform()
    assert (page.step, page.texts("#stack span")) == (4, ["row 2, column 3", "row 1, column 1"])


def places(figure):
    xs = [x for x, _, _ in svg_nodes(figure)]
    return [(x - min(xs)) / (max(xs) - min(xs)) for x in xs]


@pytest.mark.parametrize("board", ["5", "8 --start 1,5", "4 --rejected"])
def test_a_saved_tree_is_laid_out_as_the_command_does(page, board):
    page.open("queens", *board.split(), fragment="#step=99999")
    if page.find("#fold-finished").is_selected():
        page.press("d")
    drawn = answer("tree", "queens", *board.split(), "--format", "svg")
    assert places(page.save()) == pytest.approx(places(drawn), abs=1e-3)


def test_labels_rise_from_the_leaves(any_page):
    page = any_page
    game = ("tictactoe", "--position", "xo./.x./..o/x")
    page.open(*game)
    page.press("w")
    for step, event in enumerate(trace(*game), 1):
        if event["event"] != "value":
            continue
        page.press("n")
        label = {"win": "good", "loss": "bad", "draw": "draw"}[event["value"]]
        assert (page.step, page.text("#tree .current .caption").split()[0]) == (step, label)
        assert bool(page.text('#tree [data-step="0"] .caption')) == (event["depth"] == 0)


def test_a_long_search_says_that_it_is_cut(page):
    assert "first 100000 steps" in page.open("queens", 12)
    assert "first 100,000 steps" in page.text("#notice")
    page.press("END")
    assert "the search goes on" in page.text("#sentence")


def test_a_name_stays_text(any_page):
    page = any_page
    name = HOSTILE.replace("/", "") + "{{recording}}"
    (page.folder / name).write_text(". . . .\n" * 4)
    page.open("queens", name)
    assert page.text("h1") == f"queens {name}"
    assert page.browser.title.startswith(f"queens {name}")
    assert f"queens {name}, at step 0" in svg_text(page.save())


@pytest.mark.parametrize("size", [(320, 568), (390, 844), (844, 390), (1024, 768), (3840, 2160)])
def test_it_fits_a_phone_and_a_projector(any_page, size):
    page = any_page
    resize(page.browser, *size)
    page.open("queens", 8, fragment="#step=990")
    assert page.script("return document.documentElement.scrollWidth <= innerWidth")
    for selector in ("#board", "#play", "#scrubber", "#sentence"):
        box = page.find(selector).rect
        assert box["width"] > 30 and box["y"] + box["height"] <= size[1]


def test_light_and_dark(page):
    def is_dark():
        colour = page.script("return getComputedStyle(document.body).backgroundColor")
        return int(colour[4:].split(",")[0]) < 128

    page.open("queens", 4)
    assert not is_dark()
    page.prefer("dark")
    assert is_dark()
    page.press("t")
    assert not is_dark()


def test_the_page_shows_costs_pruning_and_the_memo(page):
    words = [EXAMPLES / "increasing.lua", 3, 1, 4, 2, 5, "--remember"]
    page.open(*words)
    steps = {event["event"]: step for step, event in enumerate(trace(*words), 1)}
    prune, recall, _ = page.script(READ_STEPS, [steps["prune"], steps["recall"], steps["end"]])
    assert "bound" in prune["lines"][0] and "met before" in recall["lines"][0]
    assert {"new best", "solution, pruned", "remembered"} <= set(page.texts("#tree .caption"))
    assert "cost 1, bound 4" in page.texts("#tree .choice")
    assert page.text("#tally").endswith("best cost 3")


@pytest.mark.parametrize("game", ["sugar 3", "tictactoe", "dodgem 3"])
def test_a_game_that_would_be_cut_is_remembered(page, game):
    assert "--remember" in page.open(*game.split())
    assert "remembers" in page.text("#notice") and "first" not in page.text("#notice")
    page.press("END")
    events = trace(*game.split(), "--remember")
    assert page.step == len(events)
    assert {"win": " wins ", "loss": " wins ", "draw": "a draw"}[events[-1]["value"]] in page.text(
        "#sentence"
    )


@pytest.mark.parametrize("game", [["tictactoe"], ["dodgem", 3], [EXAMPLES / "kalah.lua", 3, 2]])
def test_a_limit_of_depth_gives_true_values(page, game):
    labels = {"win": "good", "loss": "bad", "draw": "draw"}
    tree = json.loads(answer("tree", *game, "--depth", 1, "--json"))
    page.open(*game, "--depth", 1, "--each-move")
    page.press("n")
    assert "limit of depth" in page.text("#sentence") and "solver" in page.text("#code .current")
    page.press("END", "w")
    born = page.script("return [...tree.querySelectorAll('.node')].map(n => +n.dataset.step)")
    seen = [caption.split()[0] for _, caption in sorted(zip(born, page.texts("#tree .caption")))]
    assert seen == [labels[node["value"]] for node in [tree, *tree["children"]]]


def test_a_limit_of_depth_claims_no_more_than_it_saw(page):
    page.open("queens", 6, "--depth", 2, fragment="#step=9999")
    assert "deeper ones may exist" in page.text("#sentence")
    page.open("queens", 3, "--depth", 3, fragment="#step=9999")
    assert "no solution exists" in page.text("#sentence")


@pytest.mark.parametrize("filler", [0, 50])
def test_a_cover_says_why_it_branches_and_fails(page, filler):
    others = " ".join(f"s{i}" for i in range(filler + 1))
    (page.folder / "i.dlx").write_text(f"2|big a b | {others}\nbig a\nbig a b\nbig b\nbig\n a s0\n")
    page.open("cover", "i.dlx", "--without", 4)
    assert "branches on big" in page.text("#sentence")
    assert "needs 2, and has 3 left" in page.text("#sentence")
    assert "Blue" in page.text("#key") and "needs" in page.texts("#board .axis text")
    page.open("cover", "i.dlx", "--without", 4, fragment="#step=" + str(dead_end(page.folder)))
    assert "dead end: big needs 1 more, and has 0 left" in page.text("#sentence")
    assert page.texts("#board .tint1")


def dead_end(folder):
    events = trace("cover", folder / "i.dlx", "--without", 4)
    return next(step for step, event in enumerate(events, 1) if event.get("choice") == "2")


def test_a_script_without_show_has_its_state_and_its_reasons(page, script):
    rules = {
        "start": "function() return { 7, left = 2, seen = { b = true, a = { {} } } } end",
        "choices": "function(s) return s.left > 0 and { 3, 2 } or {} end",
        "apply": "function(s, c) if c > s.left then return nil, '<b>big' end return {left = 0} end",
        "solved": "function(s) return s.left == 0 end",
    }
    page.open(script(rules), fragment="#step=1")
    assert page.texts("#board .line") == ["7", "left = 2", "seen = {a = {…}, b = true}"]
    assert page.text("#rejection") == "✗ 3: <b>big"
    page.press("RIGHT")
    assert (page.texts("#board .line"), page.text("#rejection")) == (["left = 0"], "")


def test_a_click_on_a_solution_shows_that_solution(any_page):
    any_page.open("queens", 4, fragment="#step=78")
    any_page.actions().move_to_element(any_page.find("#tree .solution .frame")).click().perform()
    assert "solution 1" in any_page.text("#sentence")


def test_the_address_is_up_to_date_and_keeps_the_settings(any_page):
    page = any_page
    page.open("queens", 6)
    page.press(*["RIGHT"] * 60)
    assert page.script("return location.hash") == "#step=60"
    page.press("t", "r", "d", "]")
    page.reload()
    assert page.script("return document.documentElement.dataset.theme") == "dark"
    assert page.find("#rejected").is_selected() and not page.find("#fold-finished").is_selected()
    assert (page.step, page.find("#speed").get_property("value")) == (60, "5")


def test_space_plays_after_a_speed_is_chosen(any_page):
    any_page.open("queens", 8)
    any_page.script("document.getElementById('speed').focus()")
    any_page.press("DOWN", " ")
    any_page.wait(lambda: any_page.step > 0)


def test_a_saved_tree_marks_the_path(any_page):
    any_page.open("queens", 4, fragment="#step=4")
    saved = any_page.save()
    assert (saved.count('class="edge active"'), saved.count('class="node current"')) == (2, 1)


def test_a_game_is_readable_and_is_followed_at_any_zoom(page):
    page.open("sugar", 2, fragment="#step=20")
    scale = "return document.querySelector('#tree .current').getScreenCTM().a"
    assert 13 * page.script(scale) >= 11
    page.press("+", "+", "+")
    zoomed = page.script(scale)
    for _ in range(8):
        page.press("n")
        node, frame = page.find("#tree .current .frame").rect, page.find("#tree").rect
        assert frame["x"] < node["x"] + node["width"] / 2 < frame["x"] + frame["width"]
        assert frame["y"] < node["y"] + node["height"] / 2 < frame["y"] + frame["height"]
    assert page.script(scale) == pytest.approx(zoomed)


def test_a_phone_has_large_buttons_and_scrolls_past_the_tree(page):
    resize(page.browser, 390, 844)
    page.open("queens", 6, fragment="#step=100")
    for button in page.browser.find_elements("css selector", "button:not(dialog *), select"):
        assert min(button.rect["width"], button.rect["height"]) >= 44
    page.script("document.getElementById('tree').scrollIntoView({block: 'center'})")
    box = page.script("return document.getElementById('tree').getBoundingClientRect()")
    for source in "touch", "mouse":
        gesture = {"x": 200, "y": box["y"] + 60, "yDistance": 30, "gestureSourceType": source}
        page.browser.execute_cdp_cmd("Input.synthesizeScrollGesture", gesture)
    assert page.find("#follow").get_attribute("aria-pressed") == "true"


def test_pseudocode_counts_columns_as_the_board_does(page):
    page.open("queens", 4, "--base", 0)
    assert "column 0" in page.text("#code") and "column 1" not in page.text("#code")
    page.press("a")
    assert "j ← 0 to n−1" in page.text("#code")
