import shutil

import pytest
from browser import launch
from page import Page
from support import SANITIZED
from terminal import Terminal


def pytest_runtest_setup(item):
    if SANITIZED and item.get_closest_marker("plain_build"):
        pytest.skip("needs a build without sanitizers")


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
