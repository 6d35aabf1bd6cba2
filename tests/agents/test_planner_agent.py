"""The agent as a whole. Work is counted in simulated frames, so every run repeats."""

import pickle
import threading

import pytest

import gfcore
from gfcore.agents.planner import GfcoreAgent
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level

FRAMES = {"circle": 60_000, "rectangle": 20_000, "cooperative": 20_000}
OUT_OF_REACH = Level(rectangle=(200, 710), diamonds=((500, 700), (640, 90)), time_limit=5)


def agent(frames, **options):
    return GfcoreAgent(**{"frames": frames, "threads": 1, "repair_frames": 1000, **options})


@pytest.mark.parametrize("world", FRAMES)
def test_it_is_as_fast_as_the_solver_whatever_the_noise_and_lag(world):
    level, player = gfcore.load(world)[1], agent(60_000, margin=0)
    solved = gfcore.solve(level, frames=60_000, threads=1, seed=3)
    run = gfcore.play(level, player, seed=3, noise=5, lag=(1, 5))
    assert run.complete
    assert run.frames <= solved.frames
    assert not player.drifted


@pytest.mark.parametrize(
    ("world", "conditions"),
    [
        ("circle", {"engine": "pymunk"}),
        ("circle", {"nudges": 1, "noise": 1, "lag": "game"}),
        ("rectangle", {"engine": "pymunk", "noise": 1, "lag": "game"}),
        ("rectangle", {"nudges": 1}),
        ("rectangle", {"slip": 0.1, "speed_noise": 2}),
        ("circle", {"slip": 0.1, "speed_noise": 2, "lag": "game"}),
        ("cooperative", {"engine": "pymunk"}),
    ],
)
def test_it_finishes_when_the_game_drifts(world, conditions):
    player = agent(FRAMES[world], margin=0.5)
    run = gfcore.play(gfcore.load(world)[1], player, **conditions)
    assert player.drifted
    assert run.complete, run.error


def test_it_recovers_from_a_shove_in_flight():
    level = Level(circle=(500, 720), diamonds=((800, 450),), time_limit=30)
    simulator, player = gfcore.Simulator(level), agent(100_000, repair_frames=4000)
    player.setup(level, 30, 0)
    state, shoved = simulator.start(), False
    while not state.done:
        moves = player.act(simulator.sense(state))
        if not shoved and state.circle.y < 680:
            simulator.nudge(state, circle=(-300, 0))
            shoved = True
        simulator.step(state, *moves)
    assert state.diamonds == 1
    assert player.drifted


def test_a_seed_fixes_the_run_and_set_up_forgets_the_last():
    level, player = gfcore.load("circle")[1], agent(100_000, threads=2)
    first, second = (gfcore.play(level, player, engine="pymunk", seed=5) for _ in range(2))
    assert first.circle == second.circle


@pytest.mark.parametrize("engine", ["exact", "pymunk"])
def test_it_takes_what_it_can_of_a_level_that_cannot_be_finished(engine):
    run = gfcore.play(OUT_OF_REACH, agent(30_000, repair_frames=100), engine=engine)
    assert (run.error, run.taken, run.frames) == (None, 0b01, 500)


def test_with_no_budget_it_searches_during_play():
    run = gfcore.play(gfcore.load("circle")[1], agent(0, repair_frames=5000))
    assert run.complete


@pytest.mark.parametrize("diamonds", [(), ((200, 720),), ((-500, -500),)])
def test_levels_with_nothing_to_plan(diamonds):
    level = Level(circle=(200, 720), diamonds=diamonds, time_limit=1)
    assert gfcore.play(level, agent(2000), engine="pymunk").error is None


def test_it_is_found_by_name_and_works_by_the_clock():
    run = gfcore.play(gfcore.load("circle")[1], "gfcore,budget=0.05,deadline=0.001", engine="pymunk", max_seconds=1)
    assert run.error is None


@pytest.mark.parametrize(
    "option", [{"budget": -1}, {"frames": 1.5}, {"threads": 0}, {"margin": 2}, {"deadline": "5"}, {"repair_frames": -1}]
)
def test_bad_options_are_named(option):
    with pytest.raises(ArgumentError, match=next(iter(option))):
        GfcoreAgent(**option)


def test_act_needs_setup():
    with pytest.raises(ArgumentError, match="setup"):
        GfcoreAgent().act(None)


def test_it_pickles_after_a_run_and_leaves_no_thread():
    player, level = GfcoreAgent(0.01), gfcore.load("circle")[1]
    gfcore.play(level, player, max_seconds=1)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("gfcore-planner")]
    assert gfcore.play(level, pickle.loads(pickle.dumps(player))).complete
