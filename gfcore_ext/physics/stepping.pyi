import numpy as np
from numpy.typing import NDArray

from gfcore_ext.physics.rollouts import CompiledWorlds
from gfcore_ext.physics.states import CompiledBatch, CompiledState
from gfcore_ext.physics.world import CompiledWorld

def start(world: CompiledWorld, empty: CompiledState) -> None: ...
def check(world: CompiledWorld, state: CompiledState) -> None: ...
def hold(world: CompiledWorld, state: CompiledState, circle: int, rectangle: int, frames: int) -> int: ...
def run(
    world: CompiledWorld,
    state: CompiledState,
    circle: NDArray[np.uint8],
    rectangle: NDArray[np.uint8],
    rows: NDArray[np.float32] | None,
) -> int: ...
def check_batch(worlds: CompiledWorld | CompiledWorlds, batch: CompiledBatch) -> None: ...
def run_batch(
    worlds: CompiledWorld | CompiledWorlds,
    batch: CompiledBatch,
    first: int,
    last: int,
    circle: NDArray[np.uint8],
    rectangle: NDArray[np.uint8],
    frames: int,
    rows: NDArray[np.float32] | None,
    widest: int = 16,
    stop: NDArray[np.uint8] | None = None,
) -> None: ...
def place_character(
    world: CompiledWorld,
    state: CompiledState,
    rectangle: bool,
    x: float,
    y: float,
    vx: float,
    vy: float,
    angle: float,
    spin: float,
    width: float,
    height: float,
) -> None: ...
def place_progress(world: CompiledWorld, state: CompiledState, taken: int, frame: int) -> None: ...
def changes_of(state: CompiledState) -> int: ...
def store(world: CompiledWorld, state: CompiledState, draft: CompiledState, changes: int) -> None: ...
