"""The Python package installs by pip, away from the checkout and with no package index."""

import os
import shutil
import zipfile

import pytest
from support import ROOT, answer, tool

# scripts/setup.sh makes this environment, which has scikit-build-core, build and NumPy.
PYTHON = ROOT / "build/packaging/bin/python"
pytestmark = [
    pytest.mark.plain_build,
    pytest.mark.skipif(not PYTHON.exists(), reason="needs scikit-build-core"),
]
# Without the optimiser, a build takes a fraction of the time.
ENVIRONMENT = {**os.environ, "SKBUILD_CMAKE_BUILD_TYPE": "None", "PIP_NO_INDEX": "1"}
USE = """import backtrack, importlib.metadata, numpy
matrix = numpy.array([[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]], dtype=bool)
cover = backtrack.Cover.from_matrix(matrix, costs=numpy.arange(4))
print(cover.solve(include=numpy.array([2])).cost, backtrack.Queens(numpy.int64(8)).count())
print("backtrack", backtrack.__version__)
assert importlib.metadata.version("backtrack-search") == backtrack.__version__"""


def check_install(source, folder):
    tool(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", folder / "fresh")
    python = folder / "fresh/bin/python"
    tool(python, "-m", "pip", "install", "--no-build-isolation", source, env=ENVIRONMENT)
    assert tool(python, "-c", USE, cwd="/") == "5 92\n" + answer("--version")
    return next(folder.glob("fresh/lib/*/site-packages/backtrack/_engine*.so"))


def test_a_wheel_from_an_sdist(tmp_path):
    tool(PYTHON, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT, env=ENVIRONMENT)
    (wheel,) = tmp_path.glob("backtrack_search-*-cp310-abi3-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"backtrack/py.typed", "backtrack/_engine.pyi"} <= set(names)
    assert all(name.startswith("backtrack") for name in names)
    linked = tool("ldd", check_install(wheel, tmp_path))
    assert not any(name in linked for name in ("lua", "curses", "mpi", "sqlite", "libpython"))


@pytest.mark.skipif(not (ROOT / ".git").exists() or not shutil.which("git"), reason="needs git")
def test_from_git(tmp_path):
    check_install(f"git+{ROOT.as_uri()}", tmp_path)
