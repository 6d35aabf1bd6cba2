from collections.abc import Iterable, Sequence

_Landing = tuple[int, float, float, float, float, int, int, int, float]

class Terrain:
    def __init__(
        self,
        boxes: Iterable[Sequence[float]],
        diamonds: Iterable[Sequence[float]],
        gravity: float = ...,
        jump_speed: float = ...,
        graze: float = ...,
    ) -> None: ...
    def platforms(self) -> list[tuple[float, float, float, bool, bool]]: ...
    def platform_at(self, x: float, y: float, slack: float) -> int: ...
    def trace(self, x: float, y: float, vx: float, vy: float, rim: float) -> _Landing | None: ...
    def trace_fall(self, platform: int, vx: float) -> _Landing | None: ...
