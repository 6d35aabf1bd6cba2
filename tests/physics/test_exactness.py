import math
import random
from dataclasses import replace

import numpy as np
import pytest

from gfcore.levels import Level, Obstacle
from gfcore.physics import Simulator
from tests.physics.helpers import OPEN_FLOOR
from tests.physics.referee import recordings
from tests.physics.reference import Game
from tests.physics.ties import TIES
from tests.shared import SHARED, needs_shared


def assert_same_bits(rows, expected):
    assert rows.shape == expected.shape
    assert not np.argwhere(rows.view(np.uint32) != np.ascontiguousarray(expected).view(np.uint32))[:1].tolist()


@needs_shared
def test_every_official_trace_is_matched_bit_for_bit():
    count = 0
    for path in sorted((SHARED / "traces").glob("*.npz")):
        for _, level, circle, rectangle, rows in recordings.read(path, SHARED / "levels" / f"{path.stem}.xml"):
            assert_same_bits(Simulator(level).trace(circle, rectangle), rows)
            count += 1
    assert count == 183


def test_dozens_of_tied_edges_are_sorted_as_in_the_game():
    assert [recordings.first_difference(*run[1:]) for run in recordings.read(TIES)] == [None, None]


def huddle(rng):
    """Characters that touch things from the first frame, since the reference is too slow to wait for them."""
    x, ground = rng.choice((90, 1190, rng.randint(300, 900))), rng.choice((760, 600))
    obstacles = [
        Obstacle(left, 600, width, rng.randint(20, 90), rng.choice(("both", "both", "both", "circle", "rectangle")))
        for left, width in ((x - 130, 100), (x - 30, 45), (x + 15, 120))
    ]
    obstacles += [Obstacle(rng.randrange(40, 1200, 40), 80, 80, 40) for _ in range(rng.choice((0, 6)))]
    starts = rng.choice(
        (
            {"rectangle": (x, ground - 50)},
            {"circle": (x + rng.uniform(-11, 11), ground - 39.9)},
            {"rectangle": (x, ground - 50), "circle": (x + rng.uniform(-9, 9), ground - 139.5)},
        )
    )
    diamonds = [(x + rng.randint(-80, 80), ground - rng.randint(90, 170)) for _ in range(2)]
    return Level(**starts, diamonds=[*diamonds, (640, -300)], obstacles=obstacles)


@pytest.mark.parametrize("seed", range(8))
def test_the_kernels_equal_a_plain_reference(seed):
    rng = random.Random(seed)
    level = huddle(rng)
    circle, rectangle = ("".join(2 * move for move in rng.choices(moves, k=9)) for moves in ("0112234", "0556678"))
    assert_same_bits(Simulator(level).trace(circle, rectangle), Game(level).trace(circle, rectangle))


@pytest.mark.parametrize(("width", "height"), [(900, 2), (2, 900)])
def test_a_grid_that_is_worked_out_on_demand_equals_the_reference(width, height):
    x, y = (200, 600) if width > height else (649, -100)
    level = Level(rectangle=(600, 550), diamonds=[(640, -300)], obstacles=[Obstacle(x, y, width, height)])
    simulator, moves = Simulator(level), ("0" * 12, "6" * 12)
    assert simulator.world.nbytes < Simulator(replace(level, obstacles=[Obstacle(x, y, 200, 2)])).world.nbytes
    assert_same_bits(simulator.trace(*moves), Game(level).trace(*moves))
    assert simulator.trace(*moves)[-1, 13] != 0, "it has touched"


def test_sines_and_cosines_are_the_doubles_rounded():
    """Each size of tilt has a method of its own, on either side of a whole turn."""
    rng, simulator = np.random.default_rng(0), Simulator(OPEN_FLOOR)
    state, tilts = simulator.start(), 10 ** rng.uniform(-6, 0.5, 2000)
    cosine_and_sine = slice(284, 292)  # the rectangle's, in a state of layout 1
    for angle in np.concatenate([tilts, 2 * np.pi - tilts]).astype(np.float32).tolist():
        simulator.place(state, rectangle=(600, 400, 0, 0, angle, 0, 100, 100))
        assert state.to_bytes()[cosine_and_sine] == np.array([math.cos(angle), math.sin(angle)], np.float32).tobytes()


def test_thin_shelves_take_little_memory():
    shelves = [Obstacle(40, 50 + 2 * number, 1200 - number, 1) for number in range(300)]
    assert Simulator(Level(circle=(100, 720), obstacles=shelves)).world.nbytes < 8e6
