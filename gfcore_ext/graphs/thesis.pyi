from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gfcore_ext.graphs.grid import OccupancyGrid

_Point = tuple[float, float]

def build(levels: Sequence[tuple[OccupancyGrid, _Point, Sequence[_Point]]]) -> list[tuple[bytes, bytes]]: ...
def join(field: OccupancyGrid, nodes: NDArray[np.void], x: float, y: float) -> tuple[bytes, bytes]: ...
