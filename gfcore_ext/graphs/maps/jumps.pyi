from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class JumpTable:
    def __new__(cls, solid: NDArray[np.uint8]) -> JumpTable: ...
