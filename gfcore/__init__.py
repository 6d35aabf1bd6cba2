"""Plan, simulate and play Geometry Friends.

>>> level = gfcore.load("rectangle")[4]
>>> route = gfcore.find_route(gfcore.build_graph(level))  # in what order, by which way?
>>> run = gfcore.solve(level, budget=1.0)  # which move on every frame?
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gfcore.core.errors import (
    ArgumentError,
    FileError,
    GfcoreError,
    GfcoreWarning,
    LevelError,
    MissingExtraError,
    UnsupportedLevelError,
)
from gfcore.core.include import get_include
from gfcore.graphs import Graph, Grid, GridPath, build_graph
from gfcore.levels import Elevator, Level, Obstacle, World, dumps, generate, load, loads, save
from gfcore.physics import Move, MultiSimulator, Run, Sensors, Simulator, State, StateBatch, Status
from gfcore.physics.goals import Collect, Reach
from gfcore.search import Route, Workspace, find_path, find_route, find_routes

if TYPE_CHECKING:
    from gfcore.agents import Agent, play
    from gfcore.drawing import draw, view
    from gfcore.evaluation import evaluate
    from gfcore.evaluation.check import check_level
    from gfcore.physics.pymunk_engine import PymunkEngine
    from gfcore.physics.pymunk_space import level_from_space, to_space
    from gfcore.profiling import benchmark
    from gfcore.solver import Planner, solve

__version__ = "0.2.0"

# Loaded on first use: they bring in other libraries, or take far longer to run than to import.
_LAZY = {
    "Agent": "agents",
    "Planner": "solver",
    "view": "drawing",
    "PymunkEngine": "physics.pymunk_engine",
    "benchmark": "profiling",
    "check_level": "evaluation.check",
    "draw": "drawing",
    "evaluate": "evaluation",
    "level_from_space": "physics.pymunk_space",
    "play": "agents",
    "solve": "solver",
    "to_space": "physics.pymunk_space",
}

__all__ = [
    "Agent",
    "ArgumentError",
    "Collect",
    "Elevator",
    "FileError",
    "GfcoreError",
    "GfcoreWarning",
    "Graph",
    "Grid",
    "GridPath",
    "Level",
    "LevelError",
    "MissingExtraError",
    "Move",
    "MultiSimulator",
    "Obstacle",
    "Planner",
    "PymunkEngine",
    "Reach",
    "Route",
    "Run",
    "Sensors",
    "Simulator",
    "State",
    "StateBatch",
    "Status",
    "UnsupportedLevelError",
    "Workspace",
    "World",
    "benchmark",
    "build_graph",
    "check_level",
    "draw",
    "dumps",
    "evaluate",
    "find_path",
    "find_route",
    "find_routes",
    "generate",
    "get_include",
    "level_from_space",
    "load",
    "loads",
    "play",
    "save",
    "solve",
    "to_space",
    "view",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'gfcore' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"gfcore.{_LAZY[name]}"), name)
        return value
