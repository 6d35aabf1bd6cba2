import numpy as np
from numpy.typing import NDArray

from gfcore_ext.graphs.cooperative.atlas import Atlas

def joint_records(
    atlas: Atlas,
    centres: tuple[float, float, float, float],
    places: tuple[int, int],
    taken: int,
    penalties: NDArray[np.float64],
) -> tuple[bytes, bytes]: ...
