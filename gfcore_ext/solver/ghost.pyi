from gfcore_ext.physics.states import CompiledState
from gfcore_ext.physics.world import CompiledWorld

class Ghost:
    def __init__(self, world: CompiledWorld, start: CompiledState, circle: bytes, rectangle: bytes) -> None: ...
    @property
    def subgoals(self) -> list[tuple[int, bool, int]]: ...
