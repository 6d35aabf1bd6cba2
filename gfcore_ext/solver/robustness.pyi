from gfcore_ext.control.trajectory import Trajectory
from gfcore_ext.physics.states import CompiledState
from gfcore_ext.physics.world import CompiledWorld

class RobustnessCheck:
    def __init__(
        self, world: CompiledWorld, margin: float, course: Trajectory | None = None, barred: int = 0, allowed: int = 0
    ) -> None: ...
    def entry(self, state: CompiledState) -> int | None: ...
