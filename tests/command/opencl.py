"""The devices that the tests use, and a way to make them misbehave."""

import ctypes
import json
import os
import re
from pathlib import Path

import pytest
from support import BUILD, answer, sql

DEVICES = json.loads(answer("info", "--json"))["devices"]
POCL = [each["number"] for each in DEVICES if each["platform"] == "Portable Computing Language"]
ON_DEVICE = ["--device", *POCL[:1]]
in_both_schemes = pytest.mark.parametrize("scheme", ["half-boards", "colours"])
needs_pocl = pytest.mark.skipif(not POCL, reason="needs PoCL")


def with_settings(**settings):
    return {"env": {**os.environ, **{name: str(value) for name, value in settings.items()}}}


def faulty(**settings):
    """The options for a run through tests/c/faulty_opencl.c."""
    ctypes.CDLL("libOpenCL.so.1")
    real = re.search(r"/\S*/libOpenCL\.so\S*", Path("/proc/self/maps").read_text())[0]
    return with_settings(LD_LIBRARY_PATH=BUILD / "tests/faulty", REAL_OPENCL=real, **settings)


def results(ledger):
    return sql(ledger, "SELECT unit, count FROM results ORDER BY unit")


def engines(ledger):
    return [row[0].split() for row in sql(ledger, "SELECT engines FROM runs ORDER BY started")]
