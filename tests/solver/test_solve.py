import math
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import gfcore
from gfcore import Level, Obstacle, Simulator, solve
from gfcore.solver import SOLVER_HEURISTIC
from tests.physics.referee.recordings import first_difference, read, record
from tests.physics.referee.scenes import Scene
from tests.shared import needs_game, needs_shared

TRACKS = ("circle", "rectangle", "cooperative")
CIRCLE = gfcore.load("circle")[3]


def replayed(run, start=None):
    simulator = Simulator(run.level)
    state = start.copy() if start else simulator.start()
    simulator.run(state, run.circle, run.rectangle)
    return state


@pytest.mark.parametrize("track", TRACKS)
def test_a_run_is_what_its_moves_do(track):
    run = solve(gfcore.load(track)[2], frames=60_000, threads=2)
    end = replayed(run)
    assert run.complete and run.official
    assert (end.taken, end.frame, end.status) == (run.taken, run.frames, gfcore.Status.COMPLETE)
    assert set(run.circle) <= set("01234") and set(run.rectangle) <= set("05678")


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_a_budget_in_frames_repeats_exactly(threads):
    first, second = (solve(CIRCLE, frames=200_000, threads=threads, seed=5) for _ in range(2))
    assert first == second
    assert first.stats["frames"] == second.stats["frames"] >= 200_000
    assert first.stats["stopped"] == "frames"
    assert solve(CIRCLE, frames=200_000, threads=threads, seed=6) != first


def test_improvements_are_reported_in_order_on_the_callers_thread():
    seen = []
    run = solve(CIRCLE, frames=400_000, threads=2, on_improve=lambda run: seen.append((run, threading.get_ident())))
    ranks = [(-run.diamonds, run.frames) for run, _ in seen]
    assert ranks == sorted(set(ranks), reverse=True)
    assert sum(run.complete for run, _ in seen) >= 2, "polishing should shorten the first solution"
    assert seen[-1][0] == run
    assert {thread for _, thread in seen} == {threading.get_ident()}


def test_a_budget_in_seconds_ends_the_search():
    progress = []
    run = solve(CIRCLE, 0.2, on_progress=progress.append)
    assert run.stats["stopped"] == "time"
    assert [step.seconds for step in progress] == sorted(step.seconds for step in progress)
    assert progress[-1].run == run


def test_no_budget_at_all_gives_a_run_of_one_frame():
    assert solve(CIRCLE, 0).frames == solve(CIRCLE, frames=0).frames == 1


def test_without_polish_the_first_solution_ends_the_search():
    run = solve(CIRCLE, 60, polish=False)
    assert run.complete and run.stats["stopped"] == "finished"


def test_an_impossible_level_gives_the_best_partial_run():
    level = Level(rectangle=(200, 700), diamonds=[(640, -200), (500, 720), (900, 720)])
    run = solve(level, frames=40_000, threads=1)
    assert (run.taken, run.complete) == (0b110, False)


def test_a_diamond_that_would_be_left_behind_is_taken_first():
    shelf = Obstacle(40, 300, 800, 32)
    level = Level(rectangle=(760, 240), diamonds=[(900, 720), (100, 250)], obstacles=[shelf])
    assert solve(level, frames=100_000, threads=1, polish=False).complete


def test_a_level_without_diamonds_takes_one_frame():
    run = solve(Level(circle=(200, 700)))
    assert (run.complete, run.frames, run.stats["stopped"]) == (True, 1, "finished")


def test_the_time_limit_bounds_the_run():
    run = solve(Level(circle=(100, 720), diamonds=[(180, 720), (1200, 720)], time_limit=1), frames=30_000, threads=1)
    assert run.taken == 1 and run.frames <= 100


def test_it_starts_from_any_state_and_leaves_it_alone():
    simulator = Simulator(CIRCLE)
    state = simulator.start()
    simulator.run(state, circle="2" * 80 + "3" + "1" * 30)
    before = state.copy()
    run = solve(CIRCLE, frames=300_000, threads=1, start=state, polish=False)
    assert state == before
    assert run.complete and run.first_frame == 111
    assert replayed(run, state).frame == run.frames


def test_it_is_never_worse_than_an_earlier_run():
    rough = solve(CIRCLE, frames=300_000, threads=1, polish=False)
    assert solve(CIRCLE, frames=0, earlier=rough).circle == rough.circle
    assert solve(CIRCLE, frames=300_000, threads=1, earlier=rough).frames < rough.frames


@pytest.fixture
def ctrl_c():
    return lambda *_: signal.raise_signal(signal.SIGINT)


def test_ctrl_c_can_be_left_to_the_caller(ctrl_c):
    with pytest.raises(KeyboardInterrupt):
        solve(CIRCLE, 60, on_improve=ctrl_c, catch_ctrl_c=False)


def test_ctrl_c_keeps_the_best_run(ctrl_c):
    seen = []

    def interrupt(run):
        seen.append(run)
        if run.complete and not any(earlier.complete for earlier in seen[:-1]):
            ctrl_c()

    run = solve(CIRCLE, 60, on_improve=interrupt)
    assert run.stats["stopped"] == "interrupted"
    assert run.complete and run.frames <= seen[-1].frames
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("gfcore-solver")]


def test_an_error_in_a_callback_stops_the_threads():
    with pytest.raises(ZeroDivisionError):
        solve(CIRCLE, 60, on_improve=lambda run: 1 / 0)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("gfcore-solver")]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_under_the_cap():
    program = """
import re, gfcore
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
level = gfcore.Level(circle=(200, 700), diamonds=[(640, -200), (900, 720)])
gfcore.solve(level, frames=0)
before = peak()
gfcore.solve(level, frames=3_000_000, threads=2, memory=20_000_000)
print(peak() - before)
"""
    assert 0 < int(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout) < 20e6


def test_effort_is_where_the_character_went():
    points = []
    solve(Level(rectangle=(200, 700), diamonds=[(600, 720)]), frames=10_000, threads=1, effort=points.append)
    x, y, frames = points[0].T
    assert 0.5 < frames.sum() / 10_000 < 1.5
    assert np.average(y, weights=frames) > 600 and np.average(x, weights=frames) < 700


def test_a_compiled_heuristic_steers_the_search():
    numba = pytest.importorskip("numba")
    level = Level(circle=(640, 720), diamonds=[(1150, 720)])

    def mean_x(sign):
        heuristic = numba.cfunc(SOLVER_HEURISTIC)(lambda row, taken: sign * row[1] / 20)
        points = []
        solve(level, frames=8_000, threads=1, heuristic=heuristic, effort=points.append)
        return np.average(points[0][:, 0], weights=points[0][:, 2])

    assert mean_x(1.0) < 640 < mean_x(-1.0)
    nonsense = numba.cfunc(SOLVER_HEURISTIC)(lambda row, taken: math.nan)
    assert solve(level, frames=5_000, threads=1, heuristic=nonsense).frames >= 1
    with pytest.raises(gfcore.ArgumentError, match="signature"):
        solve(level, heuristic=numba.cfunc("float64(float64)")(lambda x: x))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"budget": -1}, "budget"),
        ({"budget": math.nan}, "budget"),
        ({"frames": 1.5}, "frames"),
        ({"threads": 0}, "threads"),
        ({"seed": "x"}, "seed"),
        ({"memory": 1000}, "memory must be at least"),
        ({"start": Simulator(gfcore.load("circle")[2]).start()}, "another level"),
        ({"earlier": gfcore.Run(level=gfcore.load("circle")[2])}, "another level"),
        ({"earlier": "222"}, "earlier"),
        ({"on_improve": 3}, "on_improve"),
        ({"heuristic": lambda row, taken: 0.0}, "cfunc"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(gfcore.ArgumentError, match=message):
        solve(CIRCLE, **arguments)


def test_a_level_without_characters_is_refused():
    with pytest.raises(gfcore.LevelError, match="no character"):
        solve(Level(diamonds=[(300, 300)]))


@needs_game
@needs_shared
def test_runs_happen_in_the_official_game(tmp_path):
    runs = [solve(gfcore.load(track)[2], frames=60_000, threads=1) for track in TRACKS]
    record([Scene(run.level, run.circle, run.rectangle) for run in runs], tmp_path / "runs.npz")
    assert [first_difference(*recording[1:]) for recording in read(tmp_path / "runs.npz")] == [None] * 3
