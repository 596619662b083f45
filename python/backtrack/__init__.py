"""Exhaustive search: n-queens, exact cover, perfect play, and rules of your own.

>>> import backtrack
>>> backtrack.Queens(8).count()
92
"""

from ._cover import Coloured, Cover
from ._drawing import Cell, Picture
from ._engine import version as __version__
from ._game import Answer, Game, Outcome
from ._games import Connect4, Dodgem, Sugar, TicTacToe
from ._problem import Problem
from ._queens import Queens
from ._report import Report
from ._run import BudgetExceeded, OutOfMemory, OutOfTime, Progress
from ._search import Estimate, Solution

__all__ = [
    "Answer",
    "BudgetExceeded",
    "Cell",
    "Coloured",
    "Connect4",
    "Cover",
    "Dodgem",
    "Estimate",
    "Game",
    "OutOfMemory",
    "OutOfTime",
    "Outcome",
    "Picture",
    "Problem",
    "Progress",
    "Queens",
    "Report",
    "Solution",
    "Sugar",
    "TicTacToe",
    "__version__",
]
