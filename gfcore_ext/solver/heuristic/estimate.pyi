from collections.abc import Iterable

from gfcore_ext.solver.heuristic.relaxed_model import Chart

class Guide:
    def __init__(self, chart: Chart, errands: Iterable[tuple[int, bool, float]], heuristic: int = 0) -> None: ...
    def build(self) -> bool: ...
