import pytest
from support import SANITIZED


def pytest_runtest_setup(item):
    if SANITIZED and item.get_closest_marker("plain_build"):
        pytest.skip("needs a build without sanitizers")
