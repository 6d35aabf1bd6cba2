import json

import numpy as np
import pytest

from gfcore.core.errors import LevelError
from gfcore.levels import Level, Obstacle, level_from_dict, level_to_dict, load


def test_lists_and_arrays_become_an_equal_hashable_level():
    loose = Level(circle=np.array([100, 200]), diamonds=np.float32([[1, 2]]), obstacles=[Obstacle(1, 2, 3.0, 4)])
    strict = Level(circle=(100.0, 200.0), diamonds=((1.0, 2.0),), obstacles=(Obstacle(1.0, 2.0, 3, 4),))
    assert {loose} == {strict}


def test_obstacles_take_the_games_order_and_keep_their_own_within_a_kind():
    kinds = ["circle", "both", "rectangle", "both", "circle"]
    level = Level(obstacles=[Obstacle(-x, 0, 1, 1, kind) for x, kind in enumerate(kinds)])
    assert [-obstacle.x for obstacle in level.obstacles] == [1, 3, 2, 0, 4]


def test_an_odd_size_halves_downwards_as_in_the_game():
    assert Obstacle(10, 20, 5, 7).center == (12, 23)
    centered = Obstacle(12, 23, 5, 7, centered=True)
    assert (centered.left, centered.top, centered.right, centered.bottom) == (10, 20, 15, 27)


@pytest.mark.parametrize(
    "fields",
    [
        {"circle": (1, 2, 3)},
        {"circle": (float("nan"), 2)},
        {"rectangle": "ab"},
        {"diamonds": (1, 2)},
        {"diamonds": None},
        {"diamonds": [(1, 1)] * 65},
        {"obstacles": [(1, 2, 3, 4)]},
        {"time_limit": 0},
        {"time_limit": 1.5},
        {"moving_parts": "GreenElevators"},
        {"description": 3},
    ],
)
def test_a_bad_field_is_named(fields):
    with pytest.raises(LevelError, match=next(iter(fields))):
        Level(**fields)


def test_a_level_survives_json():
    level = load("cooperative")[4]
    assert level_from_dict(json.loads(json.dumps(level_to_dict(level)))) == level


@pytest.mark.parametrize("data", [None, [], {"colour": 1}, {"obstacles": 3}, {"obstacles": [{"x": 1}]}, {"circle": 1}])
def test_bad_json_data_is_refused(data):
    with pytest.raises(LevelError):
        level_from_dict(data)


def test_a_level_names_the_obstacles_that_block_each_character():
    black, green, yellow = (Obstacle(100, 200, 10, 20, blocks) for blocks in ("both", "rectangle", "circle"))
    level = Level(obstacles=(yellow, green, black))
    assert level.obstacles_blocking("circle") == (black, yellow)
    assert level.obstacles_blocking("rectangle") == (black, green)
    assert level.obstacles_blocking("both") == (black,)
    assert black.bounds == (100, 200, 110, 220)
