from gfcore_ext.control.trajectory import Course
from gfcore_ext.physics.states import CompiledState
from gfcore_ext.physics.world import CompiledWorld

class Caution:
    def __init__(
        self, world: CompiledWorld, margin: float, course: Course | None = None, barred: int = 0, allowed: int = 0
    ) -> None: ...
    def entry(self, state: CompiledState) -> int | None: ...
