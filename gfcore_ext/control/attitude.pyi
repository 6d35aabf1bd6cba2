from gfcore_ext.physics.states import CompiledState
from gfcore_ext.physics.world import CompiledWorld

class AttitudeFilter:
    def __init__(self, world: CompiledWorld, state: CompiledState, seed: int) -> None: ...
    def refine(
        self, before: CompiledState, circle: bytes, rectangle: bytes, after: CompiledState, noise: float
    ) -> None: ...
