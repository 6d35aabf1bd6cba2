"""Runs recorded from the official game: making them, storing them, and checking the simulator against them.

NAME.xml holds the levels. NAME.npz has an array for each level number, with a row a frame: the frame, the circle's
move, the rectangle's move, and then the 16 columns of `Simulator.trace`, and 6 for each elevator.
"""

import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np

from gfcore.levels import load, save
from gfcore.physics import Run, Simulator
from tests.shared import GAME, SHARED

RECORDED = Path(__file__).with_name("recorded.npz")
ELEVATORS = RECORDED.with_name("elevators.npz")
RUNS_PER_PROCESS = 20


def record(scenes, path):
    """Play each scene in the official game, and write the recordings to `path` and their levels beside it."""
    script = SHARED / "referee" / "referee.py"
    if GAME is None or not script.is_file():
        sys.exit("set GFCORE_GAME to the official game's folder, and GFCORE_SHARED to the folder that holds referee/")
    replay = runpy.run_path(str(script))["replay"]
    tables = []
    for first in range(0, len(scenes), RUNS_PER_PROCESS):
        batch = scenes[first : first + RUNS_PER_PROCESS]
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.xml")
            save([scene.level for scene in batch], world)
            runs = [(number, scene.circle, scene.rectangle) for number, scene in enumerate(batch, 1)]
            tables += [np.loadtxt(lines, np.float32, delimiter=",", ndmin=2) for lines in replay(GAME, world, runs)]
    save([scene.level for scene in scenes], path.with_suffix(".xml"))
    # Column by column, the slowly changing values compress better.
    np.savez_compressed(path, **{str(number): np.asfortranarray(table) for number, table in enumerate(tables, 1)})


def read(path, world=None):
    """Yield (level number, level, circle moves, rectangle moves, rows) for each recording in the file."""
    levels = load(world or path.with_suffix(".xml"))
    with np.load(path) as tables:
        for key, table in tables.items():
            circle, rectangle = ("".join(map(str, table[:, column].astype(int))) for column in (1, 2))
            yield int(key), levels[int(key)], circle, rectangle, table[:, 3:]


def simulated(level, circle, rectangle):
    """The simulator's rows, with the columns of a recording."""
    run = Run(level=level, circle=circle, rectangle=rectangle)
    rows = run.trace()
    return np.hstack([rows, run.elevator_trace().reshape(len(rows), -1)]) if level.elevators else rows


def first_difference(level, circle, rectangle, expected):
    """Describe where the simulator first leaves a recording, or return None if it never does."""
    simulator = Simulator(level)
    rows = simulated(level, circle, rectangle)
    if len(level.diamonds) > 24:  # a trace holds the mask's low bits, but a recording the whole mask, rounded
        state = simulator.start()
        for row, *moves in zip(rows, circle.ljust(len(rows), "0"), rectangle.ljust(len(rows), "0"), strict=False):
            simulator.run(state, *moves)
            row[0] = state.taken
    shared = min(len(rows), len(expected))
    for frame, column in np.argwhere(rows[:shared] != expected[:shared])[:1]:
        return f"frame {frame}, column {column}: {rows[frame, column]:.9g}, not {expected[frame, column]:.9g}"
    return None if len(rows) == len(expected) else f"{len(rows)} frames, not {len(expected)}"
