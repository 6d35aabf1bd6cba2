"""Record the traces that `make test` checks, in the official game: python -m tests.physics.referee.record

Needs GFCORE_GAME and GFCORE_SHARED. The levels are saved beside the traces, so editing a bundled one breaks nothing.
"""

import random

from gfcore.levels import load
from tests.physics.referee import recordings, scenes

BUNDLED = [(world, number) for world in ("rectangle", "circle", "cooperative") for number in (3, 7, 11)]
SEEDS = range(1000, 1020)


def wander(world, number, frames=500):
    rng = random.Random(f"{world} {number}")
    circle = scenes.held_moves(rng, frames, scenes.CIRCLE_MOVES, (1, 3, 5, 2, 0.3))
    rectangle = scenes.held_moves(rng, frames, scenes.RECTANGLE_MOVES, (1, 3, 5, 2, 2))
    return scenes.Scene(load(world)[number], circle, rectangle)


if __name__ == "__main__":
    chosen = [wander(*level) for level in BUNDLED] + [scenes.scene(seed, frames=300) for seed in SEEDS]
    recordings.record(chosen, recordings.RECORDED)
    recordings.record([scenes.elevator_scene(seed, frames=250) for seed in SEEDS[:10]], recordings.ELEVATORS)
