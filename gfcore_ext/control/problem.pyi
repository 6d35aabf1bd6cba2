from gfcore_ext.physics.world import CompiledWorld

MAX_FRAME_SKIP: int

class CompiledProblem:
    def __init__(
        self,
        world: CompiledWorld,
        diamonds: int,
        destination: tuple[bool, float, float, float, float] | None = None,
        *,
        circle: bool = True,
        rectangle: bool = True,
        frame_skip: int = 1,
        margin: float = 0,
        window: bool = False,
    ) -> None: ...
