"""Imports point one way."""

import re

from support import ROOT

# A folder may include only its own headers, and those of the rows above it.
LAYERS = [
    ["base"],
    ["device", "search"],
    ["run"],
    ["estimate"],
    ["parallel"],
    ["queens", "cover", "game"],
    ["subject"],
    ["view", "script", "ledger", "cluster"],
    ["cli"],
]
HEIGHTS = {folder: height for height, row in enumerate(LAYERS) for folder in row}


def test_every_folder_has_its_layer():
    assert {path.name for path in (ROOT / "src").iterdir()} == HEIGHTS.keys()


def test_no_folder_imports_from_beside_or_above_it():
    for path in (ROOT / "src").rglob("*.[ch]"):
        own = path.relative_to(ROOT / "src").parts[0]
        for folder in re.findall(r'#include "(\w+)/', path.read_text()):
            assert folder == own or HEIGHTS[folder] < HEIGHTS[own], path


def test_threads_start_in_one_place():
    sources = (ROOT / "src").rglob("*.c")
    assert [path.name for path in sources if "pthread_create" in path.read_text()] == ["thread.c"]
