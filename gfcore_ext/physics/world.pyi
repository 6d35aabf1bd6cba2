from collections.abc import Iterable

DIRECTIONS: dict[str | None, int]

class CompiledWorld:
    def __init__(
        self,
        circle: tuple[float, float],
        rectangle: tuple[float, float],
        diamonds: Iterable[tuple[float, float]],
        obstacles: Iterable[tuple[float, float, float, float, int]],
        frame_limit: int,
        *,
        elevators: Iterable[tuple[tuple[float, float, float, float, int], tuple[float, float], int, int, bool]] = (),
        endless: bool = False,
    ) -> None: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def state_size(self) -> int: ...
