import math
import random

import pytest

from gfcore.control.cooperative import navigator
from gfcore.core.errors import GfcoreError
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import Move, Simulator, Status
from gfcore_ext.control.cooperative.navigator import CooperativeNavigator
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.rehearsal import rehearse
from tests.graphs import scenes

OPEN_FLOOR = scenes.scene((200, 720), (900, 710), [(640, 60)])


class Rehearsed:
    """The route followed on the simulator, from the start or from `state`."""

    def __init__(self, level, state=None, *, diamonds=2**64 - 1, destination=None, frames=12_000, **terms):
        self.simulator = Simulator(level)
        self.state = self.simulator.start() if state is None else state.copy()
        problem = CompiledProblem(self.simulator.world, diamonds, destination, **terms)
        self.circle, self.rectangle, self.frames, _, self.failures = rehearse(
            problem, navigator(level), self.state, frames, 4
        )
        self.simulator.run(self.state, list(self.circle), list(self.rectangle))
        self.complete = self.state.status == Status.COMPLETE


@pytest.mark.parametrize("name", ["LIFT", "TILT", "BOOSTED_TILT", "BOOSTED_CROSS", "FERRY", "DROP", "SWAP", "SHAFT"])
def test_each_kind_of_teamwork_is_carried_out(name):
    assert Rehearsed(getattr(scenes, name), frames=3500).complete


def test_the_bundled_levels_need_no_search():
    assert [number for number, level in load("cooperative").items() if not Rehearsed(level).complete] == []


def test_most_legs_of_generated_levels_work_at_once():
    runs = [Rehearsed(generate("both", seed=seed)) for seed in range(7000, 7030)]
    assert sum(run.complete for run in runs) >= 29
    assert sum(run.failures == 0 for run in runs) >= 26


def test_the_two_work_at_the_same_time():
    level = scenes.scene((500, 720), (760, 710), [(90, 720), (1190, 720)], Obstacle(620, 40, 32, 720))
    both, *singly = (Rehearsed(level, diamonds=mask).state.frame for mask in (0b11, 0b01, 0b10))
    assert both < 1.05 * max(singly)


def test_moves_that_are_held_for_four_frames_do_without_double_jumps():
    assert Rehearsed(scenes.LIFT, frame_skip=4, frames=4000).complete


def test_diamonds_that_are_not_wanted_are_left():
    run = Rehearsed(scenes.SWAP, diamonds=0b10)
    assert run.state.taken == 0b10


def test_the_circle_hops_to_let_the_rectangle_into_a_tunnel():
    run = Rehearsed(scenes.scene((800, 720), (300, 710), [(1160, 730)], Obstacle(900, 40, 340, 656)))
    assert run.complete
    assert Move.JUMP in run.circle


def test_a_jump_under_a_low_ceiling_is_not_taken_for_a_way_off_the_rectangle():
    assert Rehearsed(load("cooperative")[15]).failures == 0


@pytest.mark.parametrize(
    ("of_rectangle", "place"),
    [
        (False, (1100, 720)),  # past the rectangle
        (False, (500, 668)),  # on its back
        (False, (500, 580)),  # and lifted
        (True, (120, 710)),  # past the circle
        (True, (700, 680)),  # tall
    ],
)
def test_a_destination_is_reached_at_rest(of_rectangle, place):
    state = Rehearsed(OPEN_FLOOR, destination=(of_rectangle, *place, 10, 5)).state
    body = state.rectangle if of_rectangle else state.circle
    assert math.dist(body[:2], place) <= 10
    assert math.hypot(body.vx, body.vy) <= 5


def test_the_rectangle_lifts_the_circle_to_a_destination():
    level = scenes.scene((500, 720), (900, 710), [(640, 60)], Obstacle(40, 300, 300, 32))
    assert math.dist(Rehearsed(level, destination=(False, 150, 260, 10, 5)).state.circle[:2], (150, 260)) <= 10


def test_a_destination_in_mid_air_is_given_up_at_once():
    assert Rehearsed(OPEN_FLOOR, destination=(False, 640, 300, 10, 5)).frames == 0


def test_the_route_goes_on_from_any_state():
    simulator, rng, finished = Simulator(scenes.LIFT), random.Random(1), 0
    for _ in range(20):
        state = simulator.start()
        for _ in range(12):
            simulator.step(state, rng.randrange(4), rng.randrange(5, 9), frames=rng.randrange(5, 40))
        finished += Rehearsed(scenes.LIFT, state).complete
    assert finished >= 19


def test_absurd_states_and_crowded_levels_end_within_their_frames():
    simulator = Simulator(scenes.LIFT)
    for x, y, speed in [(-1e4, -1e4, 1e4), (1e4, 700, -1e4), (640, 1e4, 0), (640, 720, 0)]:
        state = simulator.start()
        motion = {"x": x, "y": y, "vx": speed, "vy": speed}
        simulator.place(state, circle=state.circle._replace(**motion), rectangle=state.rectangle._replace(**motion))
        assert Rehearsed(scenes.LIFT, state, frames=800).frames <= 801
    buried = scenes.scene((200, 720), (900, 710), [(600, 100)], Obstacle(0, 0, 1280, 800))
    assert not Rehearsed(buried, frames=300).complete
    assert Rehearsed(generate("both", seed=1, diamonds=64, obstacles=512), frames=1500).state.diamonds > 0


def test_bad_arguments_are_refused():
    for level in (None, Level(circle=(200, 720))):
        with pytest.raises(GfcoreError):
            navigator(level)
    with pytest.raises(TypeError):
        CooperativeNavigator(None)
