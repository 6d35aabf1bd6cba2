from collections.abc import Iterable

class CompiledWorld:
    def __init__(
        self,
        circle: tuple[float, float],
        rectangle: tuple[float, float],
        diamonds: Iterable[tuple[float, float]],
        obstacles: Iterable[tuple[float, float, float, float, int]],
        frame_limit: int,
        *,
        endless: bool = False,
    ) -> None: ...
    @property
    def state_size(self) -> int: ...
