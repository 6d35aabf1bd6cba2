import math
import random

import pytest

from gfcore.agents.planner.allowance import finish
from gfcore.agents.planner.estimation import Estimator
from gfcore.agents.planner.plan import Plan
from gfcore.agents.planner.searches import NO_BOUND, Guides, new_explorer, search
from gfcore.control.tracker import Tracker
from gfcore.levels import Level, Obstacle
from gfcore.physics import Simulator, State, make_engine
from gfcore_ext.control.attitude import AttitudeFilter
from gfcore_ext.control.tracking_mpc import TrackingMpc
from gfcore_ext.control.trajectory import Trajectory
from gfcore_ext.solver.robustness import RobustnessCheck

JUMP = Level(circle=(200, 720), diamonds=((600, 420),))
RUN_UP_AND_JUMP = bytes([2] * 110 + [3] + [0] * 200)


def plan_of(level, circle):
    simulator = Simulator(level)
    return finish(Plan.play(simulator, simulator.start(), circle, bytes(len(circle))))


def state_after(plan, frames):
    state = plan.simulator.start()
    plan.simulator.run(state, list(plan.circle[:frames]))
    return state


def explore(plan, start, caution, seed):
    explorer = new_explorer(finish(Guides.along(plan)).usual, start, random.Random(seed), 0.6, None, 16)
    return finish(search(explorer, caution, NO_BOUND, 300_000))


def test_a_course_in_pieces_matches_the_simulator_on_every_frame():
    plan = plan_of(JUMP, RUN_UP_AND_JUMP)
    assert plan.end.diamonds == 1
    assert plan.course.length == plan.end.frame == len(plan.circle)
    for frame in range(0, plan.course.length, 7):
        state = state_after(plan, frame)
        assert plan.course.gap_at(frame, state) == 0
        assert plan.course.nearest(state) == frame
        assert plan.course.moves_at(frame) == (plan.circle[frame], 0)
    assert plan.course.gap_at(plan.course.length, plan.simulator.start()) == math.inf


@pytest.mark.parametrize("shift", [-25, 0, 25])
def test_steering_makes_up_for_a_wrong_start(shift):
    plan = plan_of(JUMP, RUN_UP_AND_JUMP)
    simulator, state, steering = plan.simulator, plan.simulator.start(), TrackingMpc(plan.course, 0, 240, 1)
    simulator.place(state, circle=state.circle._replace(x=200 + shift))
    while state.circle.vy > -300:
        steering.rehearse(state)
        steering.improve(math.inf)
        simulator.step(state, *steering.next_moves())
    simulator.step(state, frames=100)
    assert plan.course.gap_at(plan.course.nearest(state), state) < 12


def test_steering_sees_a_miss_coming():
    plan = plan_of(JUMP, RUN_UP_AND_JUMP)
    state, steering = state_after(plan, 120), TrackingMpc(plan.course, 120, 240, 1)
    steering.rehearse(state)
    assert (steering.mean_gap(), steering.frames_until_astray(40)) == (0, None)
    plan.simulator.nudge(state, circle=(-40, 0))
    steering.rehearse(state)
    assert 30 < steering.frames_until_astray(40) < 90


def test_wary_runs_survive_errors_that_bold_ones_do_not():
    plan = plan_of(Level(circle=(200, 720), diamonds=((600, 335),)), b"\0")  # about as high as a jump goes
    simulator = plan.simulator

    def survives(moves, shift):
        state = simulator.start()
        simulator.run(state, moves[:-12])
        simulator.place(state, circle=state.circle._replace(x=state.circle.x + shift, y=state.circle.y + 2))
        simulator.run(state, moves[-12:] + [0] * 20)
        return state.done

    def outcomes(margin):
        finds = [explore(plan, simulator.start(), RobustnessCheck(simulator.world, margin), seed) for seed in range(10)]
        return [survives(list(find.circle), shift) for find in finds if find.diamonds for shift in (-3, 3)]

    wary = outcomes(3)
    assert len(wary) >= 8
    assert all(wary)
    assert not all(outcomes(0))


def test_a_search_can_end_on_a_course():
    plan = plan_of(Level(circle=(100, 720), diamonds=((1200, 720),)), bytes([2] * 700))
    start = plan.simulator.start()
    plan.simulator.nudge(start, circle=(0, -150))
    caution = RobustnessCheck(plan.simulator.world, 3, plan.course, 0, 50)
    find = explore(plan, start, caution, 0)
    plan.simulator.run(start, list(find.circle))
    entry = caution.entry(start)
    assert not start.done
    assert entry >= 50
    assert plan.course.gap_at(entry, start) < 14
    assert find.cost >= start.frame + plan.course.length - entry


def test_the_estimator_follows_a_tumble_better_than_the_tracker():
    def error(estimator_of):
        total = 0
        for height in range(24, 72, 8):
            level = Level(
                rectangle=(100, 710), diamonds=((640, 90),), obstacles=(Obstacle(400, 760 - height, 60, height),)
            )
            game, estimator = make_engine("pymunk", level), estimator_of(Simulator(level))
            state = game.start()
            for move in [7] * 16 + [6] * 330:
                particle = estimator.observe(game.sense(state))
                total += abs(math.remainder(particle.rectangle.angle - state.rectangle.angle, math.tau))
                estimator.advance(0, move)
                game.step(state, 0, move)
        return total

    assert error(lambda simulator: Estimator(simulator, 0)) < error(Tracker)


def test_kernels_refuse_what_does_not_fit():
    plan, other = plan_of(JUMP, RUN_UP_AND_JUMP), plan_of(Level(rectangle=(200, 710), diamonds=((9, 9),)), b"\0")
    world, start = plan.simulator.world, plan.simulator.start()
    for call in (
        lambda: Trajectory.play(world, start, b"\x09", b"\0"),
        lambda: Trajectory.play(world, start, b"\0\0", b"\0"),
        lambda: Trajectory.play(world, other.end, b"", b""),
        lambda: Trajectory().then(Trajectory()),
        lambda: Trajectory().nearest(start),
        lambda: plan.course.then(other.course),
        lambda: plan.course.then(plan.course, 10_000),
        lambda: plan.course.gap_at(-1, start),
        lambda: TrackingMpc(Trajectory(), 0, 60, 0),
        lambda: TrackingMpc(plan.course, 0, 10_000, 0),
        lambda: TrackingMpc(plan.course, 0, 60, 0).improve(1),
        lambda: TrackingMpc(plan.course, 0, 60, 0).rehearse(State()),
        lambda: RobustnessCheck(world, math.nan),
        lambda: RobustnessCheck(world, 3, other.course),
        lambda: explore(plan, start, RobustnessCheck(other.simulator.world, 3), 0),
        lambda: AttitudeFilter(world, other.end, 0),
        lambda: AttitudeFilter(world, start, 0).refine(start, b"\0", b"", start, 0),
        lambda: AttitudeFilter(world, None, 0),
    ):
        with pytest.raises((ValueError, IndexError, TypeError)):
            call()
