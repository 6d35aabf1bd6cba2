import asyncio
import itertools
import json
import sys
import time

import numpy as np
import pytest

from gfcore.agents import make_agent, play
from gfcore.cli import run as cli
from gfcore.core.errors import ArgumentError, UnsupportedLevelError
from gfcore.levels import Level, Obstacle
from gfcore.physics import Move, Simulator
from gfcore.physics.run import Run

CORRIDOR = Level(rectangle=(100, 710), diamonds=[(600, 710)], time_limit=10)
HOPELESS = Level(rectangle=(100, 710), diamonds=[(600, 100)], time_limit=3)


class Recorder:
    def __init__(self, decision=Move.SLIDE_RIGHT):
        self.decision = decision

    def setup(self, level, time_limit, seed):
        self.told = (level, time_limit, seed)
        self.seen = []

    def act(self, sensors):
        self.seen.append(sensors)
        return self.decision


def readings(**conditions):
    """The sensed x on each frame, and the true x before each frame."""
    agent = Recorder()
    run = play(HOPELESS, agent, **conditions)
    return np.array([seen.rectangle.x for seen in agent.seen]), np.r_[100, run.trace()[:-1, 8]]


def ages(**conditions):
    sensed, true = readings(**conditions)
    return np.arange(20, len(true)) - np.searchsorted(true, sensed[20:]) + 1


@pytest.mark.parametrize("engine", ["exact", "pymunk"])
def test_a_run_has_a_move_and_a_latency_for_each_frame_and_replays(engine):
    run = play(CORRIDOR, Recorder(), engine=engine, nudges=3, noise=1, lag="game")
    assert run.complete and run.nudges and run.engine == engine
    assert run.rectangle == "6" * len(run.latencies)
    assert run.replay() == run


def test_the_agent_is_told_the_level_its_time_and_the_seed():
    agent, endless = Recorder(), Level(rectangle=(100, 710), diamonds=[(600, 100)])
    assert play(endless, agent, seed=7, max_seconds=0.5).frames == len(agent.seen) == 50
    assert agent.told == (endless, 0.5, 7)


@pytest.mark.parametrize("lag", [1, 2, 5])
def test_a_fixed_lag_is_exact(lag):
    assert set(ages(lag=lag)) == {lag}


def test_the_games_lag_is_mostly_one_frame():
    drawn = ages(lag="game")
    assert set(drawn) == {1, 2} and 0.7 < np.mean(drawn == 1) < 0.9


def test_a_varying_lag_never_goes_back_in_time():
    assert np.all(np.diff(readings(lag=(1, 5))[0]) >= 0)
    assert {1, 2, 3, 4} <= set(ages(lag=(1, 5))) <= {1, 2, 3, 4, 5}


def test_noise_is_bounded_and_seeded():
    sensed, true = readings(noise=1, seed=1)
    assert 0.9 < np.abs(sensed - true).max() <= 1
    assert np.array_equal(sensed, readings(noise=1, seed=1)[0])
    assert not np.array_equal(sensed, readings(noise=1, seed=2)[0])


def test_nudges_move_the_character():
    run = play(HOPELESS, Recorder(Move.NOTHING), nudges=5)
    assert np.ptp(run.trace()[:, 8]) > 5 and not run.official


@pytest.mark.parametrize("decision", [(Move.ROLL_LEFT, Move.SLIDE_RIGHT), [1, np.int8(6)]])
def test_a_pair_gives_both_moves(decision):
    level = Level(circle=(900, 720), rectangle=(100, 710), diamonds=[(600, 100)], time_limit=1)
    run = play(level, Recorder(decision))
    assert np.array_equal(run.trace(), Simulator(level).trace("1" * 100, "6" * 100))


@pytest.mark.parametrize("method", ["__init__", "setup", "act"])
@pytest.mark.parametrize("failure", [RuntimeError("out of ideas"), SystemExit("out of ideas")])
def test_an_agent_that_raises_loses_the_run(method, failure):
    def fail(*arguments):
        raise failure

    run = play(CORRIDOR, type("Broken", (Recorder,), {method: fail}))
    assert "out of ideas (test_loop.py, line" in run.error and run.score() == 0


@pytest.mark.parametrize("decision", [None, 9, -1, "6", True, (1, 2, 3), (1, None)])
def test_a_bad_move_loses_the_run(decision):
    assert "act must return a Move" in play(CORRIDOR, Recorder(decision)).error


@pytest.mark.parametrize(
    "bad",
    [
        {"lag": 0},
        {"lag": 6},
        {"lag": (3, 2)},
        {"lag": "x"},
        {"noise": -1},
        {"nudges": np.nan},
        {"engine": "x"},
        {"seed": -1},
    ],
)
def test_bad_conditions_are_refused(bad):
    with pytest.raises(ArgumentError):
        play(CORRIDOR, Recorder(), **bad)


@pytest.mark.parametrize(
    "name",
    ["nobody", "no_such_module:Agent", "json:Nothing", "json:JSONDecoder", "thesis,colour=red", "thesis,x", None],
)
def test_bad_agents_are_refused(name):
    with pytest.raises(ArgumentError):
        play(CORRIDOR, name)


def test_levels_that_cannot_be_played_are_refused():
    with pytest.raises(ArgumentError, match="does not play circle levels"):
        play(Level(circle=(100, 700)), "thesis")
    with pytest.raises(UnsupportedLevelError):
        play(Level(rectangle=(100, 700), moving_parts=("GreenElevators",)), Recorder())


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "class Pusher:\n"
        "    def __init__(self, move=6): self.move = move\n"
        "    def setup(self, level, time_limit, seed): print('chatter')\n"
        "    def act(self, sensors): return self.move\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("mine", None)


def test_a_name_may_carry_options(own_module):
    assert make_agent("mine:Pusher,move=5").move == 5


def test_the_command_plays_a_class_from_the_current_folder(own_module, capsys):
    assert cli(["play", "rectangle", "-a", "mine:Pusher", "--lag", "1-5", "--json", "--out", "run.json"]) == 0
    assert json.loads(capsys.readouterr().out)["frames"] == Run.load("run.json").frames > 0


def test_the_command_shows_an_agents_error(own_module, capsys):
    assert cli(["play", "rectangle", "-a", "mine:Pusher,move=99"]) == 1
    assert "not 99" in capsys.readouterr().err


class Alternating:
    def __init__(self, pause=0.0):
        self.pause, self.seen, self.told, self.ended = pause, [], [], False

    def setup(self, level, time_limit, seed):
        pass

    def act(self, sensors, frame=None):
        time.sleep(self.pause)
        self.seen.append(sensors)
        self.told.append(frame)
        return Move.ROLL_LEFT if len(self.seen) % 2 else Move.ROLL_RIGHT

    def end_run(self):
        self.ended = True


NEVER_ENDING = Level(circle=(640, 720), diamonds=[(640, 60)])


def test_a_slip_repeats_the_last_move_and_the_run_holds_what_was_applied():
    run = play(NEVER_ENDING, agent := Alternating(), slip=0.3, max_seconds=10)
    slips = [frame for frame, move in enumerate(run.circle) if move != "12"[frame % 2]]
    assert 150 < len(slips) < 300 and all(run.circle[frame] == ("0" + run.circle)[frame] for frame in slips)
    assert agent.ended and set(agent.told) == {None}


def test_speed_noise_is_bounded_and_leaves_the_positions_alone():
    play(NEVER_ENDING, clean := Alternating(), max_seconds=1)
    play(NEVER_ENDING, noisy := Alternating(), max_seconds=1, speed_noise=2)
    pairs = [(true.circle, seen.circle) for true, seen in zip(clean.seen, noisy.seen, strict=True)]
    assert all(true[:2] == seen[:2] for true, seen in pairs)
    assert 1.5 < max(abs(true.vx - seen.vx) for true, seen in pairs) <= 2


def test_in_real_time_the_world_holds_the_last_move_while_the_agent_thinks():
    run = play(NEVER_ENDING, agent := Alternating(pause=0.035), realtime=True, max_seconds=0.4)
    assert run.frames == 40 and len(run.latencies) == len(agent.told) <= 11
    assert run.circle.startswith("000") and all(later - frame >= 4 for frame, later in itertools.pairwise(agent.told))


def test_a_run_that_the_simulator_cannot_finish_says_so():
    pile = Level(circle=(200, 700), diamonds=[(900, 90)], obstacles=[Obstacle(100, 720, 200, 40)] * 100)
    assert "overflowed" in play(pile, Alternating()).error


def test_a_cancelled_agent_is_named_with_its_traceback():
    class Cancelled(Alternating):
        def act(self, sensors):
            raise asyncio.CancelledError("too slow")

    run = play(NEVER_ENDING, Cancelled())
    assert run.error.startswith("CancelledError: too slow") and "in act" in run.stats["traceback"]
