import random

import numpy as np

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
