"""The rectangle's navigator, played on the simulator by the rehearsal."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.control.rectangle import navigator
from gfcore.graphs.extended import rectangle_model
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import RectangleState, Simulator, State, Status
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.control.rectangle.navigator import RectangleNavigator
from gfcore_ext.solver.rehearsal import rehearse

LEVELS = load("rectangle")


class Outcome(NamedTuple):
    state: State
    legs: int
    failures: int

    @property
    def complete(self):
        return self.state.status == Status.COMPLETE


def follow(level, *, rectangle=None, destination=None, wanted=2**64 - 1, **options):
    simulator = Simulator(level)
    state = simulator.start()
    if rectangle is not None:
        simulator.place(state, rectangle=RectangleState(*rectangle[:-1], 10_000 / rectangle[-1], rectangle[-1]))
    goal = (0, (True, *destination, 10, 5)) if destination else (wanted,)
    _, moves, _, legs, failures = rehearse(
        CompiledProblem(simulator.world, *goal, **options), navigator(level), state, 20_000, 4
    )
    simulator.run(state, "", list(moves))
    return Outcome(state, legs, failures)


def boxed(start, diamonds, *boxes):
    return Level(rectangle=start, diamonds=diamonds, obstacles=[Obstacle(*box) for box in boxes], time_limit=60)


def mirrored(level):
    return dataclasses.replace(
        level,
        rectangle=(1280 - level.rectangle[0], level.rectangle[1]),
        diamonds=[(1280 - x, y) for x, y in level.diamonds],
        obstacles=[Obstacle(1280 - it.left - it.width, it.top, it.width, it.height) for it in level.obstacles],
    )


def storey(top, gap_left, gap_width):
    return (40, top, gap_left - 40, 32), (gap_left + gap_width, top, 1240 - gap_left - gap_width, 32)


MANOEUVRES = {
    "a tunnel": boxed((100, 710), [(1100, 720)], (500, 40, 200, 656)),
    "a high diamond": boxed((100, 710), [(600, 536)]),
    "a niche": boxed((100, 710), [(640, 600)], (400, 640, 152, 56), (728, 640, 152, 56)),
    "a gap to cross": boxed((100, 350), [(1100, 360)], *storey(400, 600, 96)),
    "a gap to drop through": boxed((100, 350), [(1100, 720)], *storey(400, 600, 64)),
    "a gap above a gap": boxed((100, 190), [(1100, 400)], *storey(240, 500, 80), *storey(440, 500, 80)),
    "a wide gap": boxed((100, 350), [(1150, 360)], *storey(400, 600, 240)),
    "a high step": boxed((100, 710), [(1150, 640)], (900, 688, 340, 72)),
    "a shaft with a tunnel": boxed((400, 510), [(700, 720)], (184, 568, 700, 128), (852, 40, 32, 528)),
    "back under the ledge": boxed((100, 100), [(520, 520)], (40, 152, 600, 32)),
    "a far platform": boxed((100, 150), [(1000, 460)], (40, 200, 500, 32), (920, 500, 160, 32)),
}


@pytest.mark.parametrize("flip", [False, True], ids=["as drawn", "mirrored"])
@pytest.mark.parametrize("level", MANOEUVRES.values(), ids=MANOEUVRES)
def test_it_makes_each_manoeuvre_at_the_first_try(level, flip):
    outcome = follow(mirrored(level) if flip else level)
    assert (outcome.complete, outcome.failures) == (True, 0)


def test_it_finishes_nearly_all_levels_and_nearly_every_try_works():
    outcomes = [follow(level) for level in LEVELS.values()]
    assert all(outcome.complete for outcome in outcomes)
    outcomes += [follow(generate("rectangle", seed=seed)) for seed in range(7000, 7060)]
    assert sum(not outcome.complete for outcome in outcomes) <= 1
    assert sum(outcome.failures for outcome in outcomes) < 0.03 * sum(outcome.legs for outcome in outcomes)


def test_it_is_quicker_than_the_thesis_agent():
    levels = [LEVELS[number] for number in (2, 5, 8, 11)]
    assert sum(follow(level).state.frame for level in levels) < 0.95 * sum(play(it, "thesis").frames for it in levels)


def test_it_steers_with_moves_that_are_held_for_four_frames():
    assert sum(follow(level, frame_skip=4).complete for level in LEVELS.values()) >= len(LEVELS) - 2


def test_it_recovers_from_tumbles():
    level, source = MANOEUVRES["a tunnel"], np.random.default_rng(0)
    throws = source.uniform((150, 300, -100, -100, 0, -4, 60), (350, 600, 100, 100, math.tau, 4, 180), (40, 7))
    assert sum(follow(level, rectangle=throw).complete for throw in throws.tolist()) >= 36


@pytest.mark.parametrize("height", [150, 190])
def test_it_turns_itself_over_when_it_is_upside_down(height):
    assert follow(MANOEUVRES["a tunnel"], rectangle=(300, 760 - height / 2, 0, 0, math.pi, 0, height)).complete


@pytest.mark.parametrize("place", [(800, 710), (300, 734), (1100, 672), (70, 680), (500, 310)])
def test_it_comes_to_rest_at_a_destination(place):
    rectangle = follow(boxed((100, 310), [(60, 60)], (40, 360, 560, 32)), destination=place).state.rectangle
    assert math.dist((rectangle.x, rectangle.y), place) <= 10
    assert math.hypot(rectangle.vx, rectangle.vy) <= 5


def test_it_leaves_alone_what_is_not_wanted_or_cannot_be_reached():
    level = boxed((600, 710), [(200, 720), (1000, 720), (600, 100)])
    assert follow(level, wanted=0b010).state.taken == 0b010
    assert follow(level).state.taken == 0b011


def test_it_plans_for_the_rectangle_alone_in_company():
    assert follow(dataclasses.replace(MANOEUVRES["a gap to cross"], circle=(300, 700)), circle=False).complete


def test_it_survives_crowded_levels_and_wild_states():
    source = np.random.default_rng(1)
    boxes = source.integers((40, 200, 4, 4), (1240, 760, 60, 12), (200, 4)).tolist()
    level = boxed((100, 90), source.integers(60, 740, (64, 2)).tolist(), *boxes)
    assert follow(level).state.diamonds > 0
    for wild in [(-5000, -5000, 0, 0, 0, 0, 100), (600, 5000, 0, 900, 1, 0, 100), (10, 780, -900, 0, 0, 50, 52)]:
        assert not follow(MANOEUVRES["a high step"], rectangle=wild, wanted=0).legs


def test_the_kernel_refuses_a_navigator_of_another_model():
    with pytest.raises(ValueError, match="another model"):
        RectangleNavigator(rectangle_model(LEVELS[1]), navigator(LEVELS[1]))
    with pytest.raises(TypeError):
        RectangleNavigator(None)
