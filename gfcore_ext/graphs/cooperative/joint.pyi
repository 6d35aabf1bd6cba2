import numpy as np
from numpy.typing import NDArray

from gfcore_ext.graphs.cooperative.move_table import MoveTable

def joint_records(
    table: MoveTable,
    centres: tuple[float, float, float, float],
    places: tuple[int, int],
    taken: int,
    penalties: NDArray[np.float64],
) -> tuple[bytes, bytes]: ...
