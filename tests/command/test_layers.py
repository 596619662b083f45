"""Imports point one way, between folders and between the files of one."""

import graphlib
import re

import pytest
from support import ROOT

pytestmark = pytest.mark.not_for_tsan

SOURCE = ROOT / "src"

# A folder may include only its own headers, and those of the rows above it.
LAYERS = [
    ["base"],
    ["device", "graph", "search"],
    ["run"],
    ["estimate"],
    ["parallel"],
    ["problem"],
    ["queens", "cover", "game"],
    ["check", "subject"],
    ["view", "script", "ledger", "cluster"],
    ["cli"],
]
HEIGHTS = {folder: height for height, row in enumerate(LAYERS) for folder in row}
COMMAND_ONLY = {"script", "ledger", "cluster", "cli"}

COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
# A function or a constant that other files can link to.
EXPORTED = re.compile(
    r"^(?!static|typedef|extern|enum|BT_INLINE|_)\w[\w *]*?\b(\w+)"
    r"(?:\([^;{]*\)\n\{|(?:\[\w*\])? =)",
    re.MULTILINE,
)


def sources():
    """The playground's files take the place of some of the command's, so they are left out."""
    paths = sorted(set(SOURCE.rglob("*.[ch]")) - set(SOURCE.glob("playground/*")))
    return {path: path.read_text() for path in paths}


def module_of(path):
    """A header and the source file of the same name are one module."""
    return str(path.relative_to(SOURCE).with_suffix(""))


def dependencies():
    """What each module includes or links to. A shared header can hide no cycle from this."""
    code = {path: COMMENT_OR_STRING.sub("", text) for path, text in sources().items()}
    homes = {}
    for path, text in code.items():
        for name in EXPORTED.findall(text) if path.suffix == ".c" else []:
            homes.setdefault(name, set()).add(module_of(path))
    del homes["main"]
    graph = {}
    for path, text in sources().items():
        own = module_of(path)
        used = graph.setdefault(own, set())
        used |= set(re.findall(r'#include "(.*)\.h"', text))
        words = re.findall(r"(?<![.>\w])\w+", code[path]) if path.suffix == ".c" else []
        for name in set(words) & homes.keys():
            if own not in homes[name] and not re.search(
                rf"^static.*\b{name}\b", text, re.MULTILINE
            ):
                used |= {home for home in homes[name] if home.split("/")[0] == own.split("/")[0]}
        used.discard(own)
    return graph


def test_every_folder_has_its_layer():
    assert {path.name for path in SOURCE.iterdir()} == {*HEIGHTS, "playground"}


def test_no_folder_imports_from_beside_or_above_it():
    for path, text in sources().items():
        own = path.relative_to(SOURCE).parts[0]
        for folder in re.findall(r'#include "(\w+)/', text):
            assert folder == own or HEIGHTS[folder] < HEIGHTS[own], path


def test_no_file_depends_on_itself_through_others():
    graph = dependencies()
    assert "queens/join/job" in graph["queens/schemes/half_boards"]
    assert "run/job" not in graph["run/thread_pool"]
    graphlib.TopologicalSorter(graph).prepare()  # its error names a cycle


def test_the_library_leaves_the_process_and_its_streams_alone():
    banned = r"\b(?:stdout|stderr)\b|\b(?:printf|puts|_?exit|sigaction|setitimer)\("
    for path, text in sources().items():
        if path.relative_to(SOURCE).parts[0] not in COMMAND_ONLY:
            assert not re.findall(banned, COMMENT_OR_STRING.sub("", text)), path


def test_no_struct_tag_has_two_definitions_in_headers():
    headers = [text for path, text in sources().items() if path.suffix == ".h"]
    tags = [tag for text in headers for tag in re.findall(r"struct (\w+) \{", text)]
    assert [tag for tag in tags if tags.count(tag) > 1] == []


def test_threads_start_in_one_place():
    starters = [path.name for path, text in sources().items() if "pthread_create" in text]
    assert starters == ["thread.c"]
