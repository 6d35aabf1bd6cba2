import hashlib
import math

import pytest

from gfcore.core.errors import ArgumentError
from gfcore.levels import dumps, generate, loads

TRACKS = ["rectangle", "circle", "both"]


def overlaps(center, reach, box):
    x, y = center
    return box.left < x + reach and x - reach < box.right and box.top < y + reach and y - reach < box.bottom


@pytest.mark.parametrize("track", TRACKS)
@pytest.mark.parametrize(("diamonds", "obstacles", "seeds"), [(1, 0, 30), (3, 1, 60), (5, 6, 100), (64, 512, 2)])
def test_counts_are_exact_and_everything_has_room(track, diamonds, obstacles, seeds):
    for seed in range(seeds):
        level = generate(track, seed=seed, diamonds=diamonds, obstacles=obstacles)
        assert (level.track, len(level.diamonds), len(level.obstacles)) == (track, diamonds, obstacles)
        for player, reach in (("circle", 40), ("rectangle", 50)):
            if track in (player, "both"):
                x, y = start = getattr(level, player)
                assert 40 + reach <= x <= 1240 - reach and 40 + reach <= y <= 760 - reach
                assert not any(overlaps(start, reach, b) for b in level.obstacles if b.blocks in (player, "both"))
                assert all(math.dist(start, diamond) > 100 for diamond in level.diamonds)
        assert math.dist(level.circle, level.rectangle) >= 100
        for x, y in level.diamonds:
            assert 40 < x < 1240 and 40 < y < 760
            assert not any(overlaps((x, y), 0, box) for box in level.obstacles if box.blocks == "both")


def test_seeds_give_different_levels_that_survive_saving():
    levels = [generate(track, seed=seed) for track in TRACKS for seed in range(20)]
    assert len({level.obstacles for level in levels}) == len(levels)
    assert {box.blocks for level in levels for box in level.obstacles} == {"both", "circle", "rectangle"}
    assert list(loads(dumps(levels)).values()) == levels


def test_a_seed_means_the_same_level_everywhere():
    text = dumps([generate(track, seed=7) for track in TRACKS])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "ee0f006f0fc01768"


@pytest.mark.parametrize(
    "arguments", [{"track": "square"}, {"seed": -1}, {"diamonds": 65}, {"obstacles": 513}, {"coloured": 2}]
)
def test_bad_arguments_are_named(arguments):
    with pytest.raises(ArgumentError, match=next(iter(arguments))):
        generate(**arguments)
