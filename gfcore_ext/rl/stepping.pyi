from typing import Any

import numpy as np
from numpy.typing import NDArray

from gfcore_ext.rl.observation import Observer

COLUMNS: dict[str, int]

def step(
    observers: list[Observer],
    states: list[Any],
    chosen: NDArray[np.intp],
    moves: NDArray[np.uint8],
    frames: int,
    observations: NDArray[np.uint8],
    progress: NDArray[np.int64],
) -> None: ...
