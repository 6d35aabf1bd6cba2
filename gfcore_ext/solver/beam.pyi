from gfcore_ext.physics.states import CompiledState
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.heuristic.estimate import Guide
from gfcore_ext.solver.search import Attempt

class Beam(Attempt):
    def __init__(
        self,
        guide: Guide,
        start: CompiledState,
        seed: int,
        width: int,
        horizon: int,
        crowding: float,
        boredom: float,
        grain: float,
        ghost: Ghost | None = None,
        loyalty: float = 0,
    ) -> None: ...
