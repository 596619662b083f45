"""The extension module, from python/extension/. Only this package calls it."""

from collections.abc import Callable, Hashable
from typing import Any

version: str

class ValuesOverBudget(Exception): ...

def find_defaults() -> tuple[int, int]:
    """The threads and the bytes of memory."""

def make_cover(
    declared: dict[Hashable, tuple[int, int] | None],
    is_closed: bool,
    options: tuple[tuple[Hashable, ...], ...],
    costs: tuple[float, ...],
    coloured: type,
    name: Callable[[Hashable, int], bytes] | None,
    /,
) -> tuple[object, int]:
    """The cover, and its first option without a primary item or -1. None declares a secondary."""

def restrict_cover(cover: object, included: list[int], excluded: list[int], /) -> object: ...
def read_cover(
    text: bytes, name: bytes, /
) -> tuple[list[tuple[bytes, int, int, int]], list[list[tuple[int, bytes | None]]], list[float]]:
    """The items as (name, primary, least, most), the options' (item, colour), and the costs."""

def make_board(
    size: int, given: list[tuple[int, int]], blocked: list[tuple[int, int]], /
) -> object: ...
def check_board(board: object, /) -> tuple[int, tuple[int, int], tuple[int, int]]:
    """A bt_queens_fault_kind, and its two squares."""

def make_game(name: str, /, *sizes: int) -> object: ...
def ask_problem(
    verb: str, subject: object, settings: tuple[object, ...], asked: object, /
) -> tuple[int, str, Any]:
    """A bt_status, its message and the answer. problem_verbs.c has the verbs."""

def ask_game(
    verb: str, subject: object, settings: tuple[object, ...], asked: object, /
) -> tuple[int, str, Any]:
    """Likewise, from game_verbs.c."""

def draw_lines(lines: bytes, caption: bytes, /) -> str:
    """A figure in SVG."""
