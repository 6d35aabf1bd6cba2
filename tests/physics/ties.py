"""Record levels with so many tied edges that the game's sort falls back to heap sort: python -m tests.physics.ties"""

import random
from pathlib import Path

from gfcore.levels import Level, Obstacle
from tests.physics.referee import recordings, scenes

TIES = Path(__file__).with_name("ties.npz")


def tied_scene(seed, in_row, in_column):
    """The rectangle on a row of narrow posts. A far column of shelves makes the game sweep along y, where they tie."""
    row = [Obstacle(300 + 14 * index, 600, 14, 20 + index) for index in range(in_row)]
    column = [Obstacle(1100, 60 + 6 * index, 40 + index, 5) for index in range(in_column)]
    level = Level(rectangle=(480, 545), diamonds=[scenes.OUT_OF_REACH], obstacles=row + column)
    moves = scenes.held_moves(random.Random(seed), 150, scenes.RECTANGLE_MOVES, (2, 1, 1, 2, 2))
    return scenes.Scene(level, "0" * len(moves), moves)


if __name__ == "__main__":
    # The second has exactly 256 ends, where the ways of reckoning the depth limit differ.
    recordings.record([tied_scene(5, 50, 66), tied_scene(1, 55, 66)], TIES)
