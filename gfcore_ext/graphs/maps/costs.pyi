from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class CostMap:
    def __new__(cls, costs: NDArray[np.float64], diagonal: bool) -> CostMap: ...
    @property
    def edge_count(self) -> int: ...
    def edges(self) -> bytes: ...
    def search(
        self, source: int, target: int, seconds: float, iterations: int
    ) -> tuple[tuple[int, ...], tuple[int, ...], float, tuple[int, int, int, int, int, int, float]]: ...
