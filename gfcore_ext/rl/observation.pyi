import numpy as np
from numpy.typing import NDArray

from gfcore_ext.physics.world import CompiledWorld

VECTOR_LENGTH: int
PARTNER_LENGTH: int
CHANNELS: int
DEFAULT_CELL: int
CELL_SIZES: tuple[int, ...]

class Observer:
    def __init__(
        self,
        world: CompiledWorld,
        rectangle: bool,
        paired: bool,
        as_grid: bool,
        cell: int = ...,
        sensors_only: bool = False,
    ) -> None: ...
    def write(self, row: NDArray[np.float32], taken: int, frame: int, out: NDArray[np.uint8]) -> None: ...
