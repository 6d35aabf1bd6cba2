from collections.abc import Sequence
from typing import Any

from gfcore_ext.graphs.adjacency import Adjacency

_Link = tuple[int, float, int]

class Router:
    def __init__(self, adjacency: Adjacency, edge_moves: Any = None, cost_per_second: float = 1) -> None: ...
    @property
    def adjacency(self) -> Adjacency: ...
    def find(
        self,
        entries: Sequence[_Link],
        exits: Sequence[_Link] | None = None,
        taken: int = 0,
        penalties: Any = None,
    ) -> tuple[int, list[int], int, int, float] | None: ...
    def spawn(self) -> Router: ...
