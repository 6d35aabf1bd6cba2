from collections.abc import Iterable

from gfcore_ext.solver.heuristic.relaxed_model import RelaxedModel

class Heuristic:
    def __init__(
        self, chart: RelaxedModel, subgoals: Iterable[tuple[int, bool, float]], heuristic: int = 0
    ) -> None: ...
    def build(self) -> bool: ...
