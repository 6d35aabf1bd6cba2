from gfcore_ext.physics.states import CompiledState
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.heuristic.estimate import Heuristic
from gfcore_ext.solver.search import PhysicsSearch

class Beam(PhysicsSearch):
    def __init__(
        self,
        guide: Heuristic,
        start: CompiledState,
        seed: int,
        width: int,
        horizon: int,
        crowding: float,
        visit_penalty: float,
        cell_scale: float,
        ghost: Ghost | None = None,
        reference_weight: float = 0,
    ) -> None: ...
