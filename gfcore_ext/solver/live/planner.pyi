from collections.abc import Sequence

from gfcore_ext.control.estimator import Estimator
from gfcore_ext.control.navigator import Navigator
from gfcore_ext.solver.portfolio import Portfolio
from gfcore_ext.solver.strategy import Strategy

class LivePlanner:
    def __init__(
        self,
        portfolio: Portfolio,
        estimator: Estimator,
        navigator: Navigator,
        joint: Navigator | None,
        strategy: Strategy | None,
        probation: int,
    ) -> None: ...
    @property
    def detours(self) -> int: ...
    @property
    def frames(self) -> int: ...
    @property
    def mode_name(self) -> str: ...
    def act(self, sensors: Sequence[object], frame: int, seconds: float, frames: int) -> tuple[int, int]: ...
    def remaining_moves(self) -> bytes: ...
