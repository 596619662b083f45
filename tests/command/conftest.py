import os
import re
import shutil

import pytest
from browser import launch, launch_firefox
from page import Page
from support import BUILD, ROOT, SANITIZED
from terminal import Terminal

# CI installs every tool, so there a test may be skipped only for its build or its machine.
EXCUSED = "sanitizers|TSan|BACKTRACK_TEST_DATA|mount|x86-64|/dev/"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if os.environ.get("CI") and report.skipped and not re.search(EXCUSED, report.longrepr[2]):
        report.outcome, report.longrepr = "failed", f"CI may not skip this. {report.longrepr[2]}"


def pytest_runtest_setup(item):
    if SANITIZED and item.get_closest_marker("plain_build"):
        pytest.skip("needs a build without sanitizers")
    if "thread" in SANITIZED and item.get_closest_marker("not_for_tsan"):
        pytest.skip("adds nothing to TSan")


@pytest.fixture
def script(tmp_path):
    """Writes a script whose Nth function is on line N + 2."""

    def write(rules, before="", **changes):
        fields = "".join(f"{name} = {code},\n" for name, code in {**rules, **changes}.items())
        (tmp_path / "s.lua").write_text(f"{before}\nreturn {{\n{fields}}}\n")
        return tmp_path / "s.lua"

    return write


@pytest.fixture
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def mock_system():
    """The environment in which tests/c/mock_system.c stands before libc."""
    if SANITIZED:
        pytest.skip("needs a build without sanitizers")
    return {**os.environ, "LD_PRELOAD": str(BUILD / "tests" / "libmock_system.so")}


@pytest.fixture
def terminal(tmp_path):
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    made = Terminal(tmp_path)
    yield made
    made.tmux("kill-server")


@pytest.fixture(scope="module")
def chromium():
    browser = launch() or pytest.skip("needs Selenium, Chromium and chromedriver")
    yield browser
    browser.quit()


@pytest.fixture
def page(chromium, tmp_path):
    yield Page(chromium, tmp_path)
    assert chromium.get_log("browser") == []


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    driver = shutil.which("geckodriver") or shutil.which(ROOT / "build/geckodriver/bin/geckodriver")
    browser = launch_firefox(driver and str(driver), str(downloads))
    if not browser:
        pytest.skip("needs Firefox and geckodriver")
    browser.downloads = downloads
    yield browser
    browser.quit()


@pytest.fixture(params=["chromium", "firefox"])
def any_page(request, tmp_path):
    """In each browser. Only Chromium's driver can read the console."""
    if request.param == "chromium":
        return request.getfixturevalue("page")
    return Page(request.getfixturevalue("firefox"), tmp_path)
