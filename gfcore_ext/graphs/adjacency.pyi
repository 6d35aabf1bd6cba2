from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Adjacency:
    def __new__(cls, nodes: NDArray[np.void], edges: NDArray[np.void], start: int) -> Adjacency: ...
    @property
    def diamonds(self) -> int: ...
    @property
    def size(self) -> int: ...
