import random

import numpy as np

from gfcore.core.errors import ArgumentError
from gfcore.levels import Level, load
from gfcore.physics import Simulator
from tests.physics.referee import scenes

OPEN_FLOOR = Level(circle=(300, 720), rectangle=(600, 710), diamonds=[(500, 720), scenes.OUT_OF_REACH])


def wandering(seed, count, frames):
    """A row of moves for each of `count` states: the circle's, and the rectangle's."""
    rng = random.Random(seed)
    return [
        np.array([list(scenes.held_moves(rng, frames, codes, (1, 3, 3, 2, 1))) for _ in range(count)], np.uint8)
        for codes in (scenes.CIRCLE_MOVES, scenes.RECTANGLE_MOVES)
    ]


def mid_contact():
    """A simulator, and a state in which the circle is pushing the rectangle."""
    simulator = Simulator(OPEN_FLOOR)
    state = simulator.start()
    simulator.run(state, "2" * 300, "87" * 3)
    assert state.rectangle.x > 601
    return simulator, state


def bundled(world, number):
    return Simulator(load(world)[number])


def forgeries(simulator, data, seed, count):
    """Yield those of `count` random corruptions of `data` that are accepted."""
    rng = np.random.default_rng(seed)
    odd_floats = np.array([np.nan, np.inf, -np.inf, 3e38, -3e38, 1e9, -1, 0, 1e-40], np.float32)
    for _ in range(count):
        forged = np.frombuffer(data, np.uint8).copy()
        for kind in rng.integers(3, size=rng.integers(1, 4)):
            view = forged.view((np.uint8, np.uint16, np.float32)[kind])
            view[rng.integers(len(view))] = (rng.integers(256), rng.integers(24), rng.choice(odd_floats))[kind]
        try:
            yield simulator.state_from_bytes(forged.tobytes())
        except ArgumentError:
            continue
