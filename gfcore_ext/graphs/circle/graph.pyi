from typing import Any

from gfcore_ext.graphs.circle.terrain import Terrain

IN_THE_AIR: int

class CircleGraph:
    def __init__(
        self,
        terrain: Terrain,
        start: tuple[float, float],
        spacing: float,
        speeds: int,
        *,
        air_jumps: bool = True,
        thorough: bool = False,
        recoveries: bool = False,
        budget: int = ...,
    ) -> None: ...
    @property
    def terrain(self) -> Terrain: ...
    def records(self) -> tuple[bytes, bytes]: ...

def join(terrain: Terrain, nodes: Any, x: float, y: float, vx: float, vy: float) -> tuple[bytes, bytes]: ...
