"""`solve` with a goal, one controlled character, a frame skip or a margin."""

import math

import numpy as np
import pytest

import gfcore
from gfcore import ArgumentError, Collect, Level, Obstacle, Reach, Run, Simulator, solve

SHELF = Obstacle(700, 600, 300, 32)


def quickly(level, frames=30_000, **options):
    run = solve(level, frames=frames, threads=1, **options)
    assert run.replay() == run
    return run


@pytest.mark.parametrize(
    ("level", "place"),
    [
        (Level(circle=(200, 720)), (800, 720)),
        (Level(circle=(200, 720), obstacles=[SHELF]), (850, 560)),
        (Level(rectangle=(200, 710), diamonds=[(640, 90)]), (900, 710)),
    ],
)
@pytest.mark.parametrize("polish", [False, True])
def test_a_place_is_reached_and_stopped_at(level, place, polish):
    run = quickly(level, goal=Reach(place), polish=polish)
    end = run.final_state()
    body = end.circle if level.has_circle else end.rectangle
    assert run.reached
    assert math.dist(body[:2], place) <= 10 and math.hypot(body.vx, body.vy) <= 5


def test_a_place_in_the_air_can_be_passed_but_not_stopped_at():
    level = Level(circle=(200, 720))
    assert quickly(level, goal=Reach((500, 500), within=20, speed=1000), polish=False).reached
    assert not quickly(level, goal=Reach((500, 500), within=20)).reached


def test_a_run_ends_on_the_frame_that_takes_the_last_wanted_diamond():
    level = Level(circle=(640, 720), diamonds=[(300, 720), (1100, 720), (150, 500)])
    run = quickly(level, goal=Collect([0, 2]))
    assert (run.reached, run.complete, run.taken) == (True, False, 0b101)
    assert not Run.simulate(level, run.circle[:-1], goal=run.goal).reached


@pytest.mark.parametrize("goal", [Collect([1]), Reach((800, 720), 8, 4)])
def test_a_goal_is_saved_with_its_run(goal, tmp_path):
    run = quickly(Level(circle=(640, 720), diamonds=[(300, 720), (1100, 720)]), goal=goal, polish=False)
    run.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json") == run and run.reached


def test_without_a_goal_reached_is_complete():
    level = gfcore.load("circle")[2]
    assert quickly(level, polish=False).reached and not Run(level=level).reached


def test_an_idle_partner_is_left_alone_and_used_as_a_step():
    level = Level(circle=(200, 720), rectangle=(700, 710), diamonds=[(700, 240)])
    assert not quickly(Level(circle=level.circle, diamonds=level.diamonds), 100_000, robust=True).complete
    run = quickly(level, 300_000, control="circle", polish=False)
    assert run.complete and set(run.rectangle) == {"0"}


@pytest.mark.parametrize("skip", [2, 4, 5, 16])
@pytest.mark.parametrize("world", ["circle", "rectangle", "cooperative"])
def test_with_a_frame_skip_moves_are_held(world, skip):
    run = quickly(gfcore.load(world)[2], 40_000, frame_skip=skip)
    assert run.complete
    for moves in (run.circle, run.rectangle):
        assert all(move == moves[frame - frame % skip] for frame, move in enumerate(moves))


def test_robust_runs_survive_errors_that_fast_ones_do_not():
    def survivals(level, robust):
        run, simulator = quickly(level, 200_000, robust=robust), Simulator(level)
        for shift in (-2, -0.5, 0.5, 2):
            state = simulator.start()
            simulator.place(state, rectangle=state.rectangle._replace(x=state.rectangle.x + shift))
            simulator.run(state, rectangle=run.rectangle + "0" * 20)
            yield state.diamonds == len(level.diamonds)

    levels = [gfcore.load("rectangle")[number] for number in range(2, 7)]
    fast, robust = (sum(sum(survivals(level, robust)) for level in levels) for robust in (False, True))
    assert robust >= max(1.5 * fast, 8)  # of 20


@pytest.mark.parametrize("number", [3, 6])
def test_a_robust_rectangle_is_never_thrown(number):
    run = quickly(gfcore.load("rectangle")[number], 80_000, robust=True)
    assert run.complete
    vx, vy = np.abs(run.trace()[:, 10:12]).T
    assert (vx[12:] - vx[:-12] - vy[:-12] / 3).max() < 90  # its own push gives 25, and a landing a part of its speed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"goal": (800, 720)}, "goal must be"),
        ({"goal": Collect([9])}, "diamond 9"),
        ({"goal": Reach((1, 2))}, "must name its character"),
        ({"goal": Reach((1, 2), character="circle"), "control": "rectangle"}, "not controlled"),
        ({"control": "square"}, "control"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"robust": "no"}, "robust"),
        ({"policy": {}}, "policy"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ArgumentError, match=message):
        solve(gfcore.load("cooperative")[1], **arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"robust": True}, "robust"), ({"frame_skip": 4}, "every 4"), ({"control": "circle"}, "not controlled")],
)
def test_an_earlier_run_must_keep_to_the_terms(options, message):
    level = gfcore.load("cooperative")[1]
    with pytest.raises(ArgumentError, match=message):
        solve(level, earlier=Run(level=level, circle="21", rectangle="55"), **options)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Reach(5),
        lambda: Reach((1, math.nan)),
        lambda: Reach((1, 2), -1),
        lambda: Collect("01"),
        lambda: Collect([-1]),
    ],
)
def test_bad_goals_are_refused(make):
    with pytest.raises(ArgumentError):
        make()


def test_a_run_for_the_window_does_not_depend_on_how_the_parked_circle_falls():
    # Platforms at one height tie in the broad phase, and the rectangle morphs across the seams.
    floor = [Obstacle(left, 600, 200, 40) for left in range(40, 1040, 200)]
    level = Level(rectangle=(100, 550), diamonds=[(940, 430), (300, 430), (1150, 720)], obstacles=floor)
    simulator = Simulator(level)
    for seed in range(3):
        run, state = quickly(level, 60_000, window=True, seed=seed), simulator.start()
        for move in run.rectangle:
            simulator.step(state, rectangle=int(move))
            simulator.place(state, circle=state.circle._replace(y=level.circle[1]))
        assert run.complete and state.row()[8:].tolist() == run.trace()[-1, 8:].tolist()
