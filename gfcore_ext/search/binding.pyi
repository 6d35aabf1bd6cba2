from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from gfcore_ext.graphs.adjacency import Adjacency
from gfcore_ext.search.routes import Workspace

METHOD_CODES: dict[str, int]
STOP_CODES: dict[str, int]
FAILURE_CODES: dict[str, int]
FAILURES: dict[int, str]
HEURISTIC_CODES: dict[str, int]
MAX_WEIGHT: int
DEFAULTS: dict[str, int]

_Indices = tuple[int, ...]
_Counters = tuple[int, int, int, int, int, float]
_Outcome = tuple[_Indices, _Indices, _Indices, float, bool, float, int, _Counters, bytearray | None, bytearray | None]

@final
class Callback:
    def __new__(cls, cfunc: object) -> Callback: ...

@final
class Settings:
    def __new__(
        cls,
        method: int,
        seconds: float,
        iterations: int,
        memory: int,
        seed: int,
        policy: Callback | None = None,
        heights: Iterable[float] | None = None,
        *,
        end: int = -1,
        traced: bool = False,
        nearest: bool = False,
        heuristic: int = ...,
        user_heuristic: Callback | None = None,
        admissible: bool = False,
        weight: float = 1,
        exploration: float = 1,
    ) -> Settings: ...

@final
class Planner:
    def __new__(cls, adjacency: Adjacency, settings: Settings, workspace: Workspace) -> Planner: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

def search(
    adjacency: Adjacency,
    settings: Settings,
    start: int,
    taken: int,
    target: int,
    links: tuple[NDArray[np.void], NDArray[np.void]] | None,
    workspace: Workspace | None,
    effort: bool,
) -> _Outcome: ...
def search_many(
    adjacencies: tuple[Adjacency, ...], settings: tuple[Settings, ...], workspace: Workspace
) -> list[_Outcome]: ...
