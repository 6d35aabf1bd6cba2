"""What other libraries, and the game, expect of an environment."""

import pickle

import numpy as np
import pytest

import gfcore
from gfcore.core.errors import ArgumentError, GfcoreWarning
from gfcore.interop.rl import ACTIONS, CharacterEnv, PairEnv, PolicyAgent


def test_clones_of_a_new_pair_draw_their_own_levels():
    original = pickle.dumps(PairEnv(levels="generated"))
    assert len({pickle.loads(original).reset()[1]["circle"]["level"] for _ in range(4)}) == 4


@pytest.mark.parametrize("terminates", [False, True])
def test_the_time_limit_may_terminate(terminates):
    env = CharacterEnv(level=1, time_limit=1, frame_skip=100, terminate_on_time_limit=terminates)
    env.reset()
    assert env.step(0)[1:4] == (0, terminates, not terminates)


def test_smaller_cells_give_a_larger_grid_of_the_same_scene():
    coarse, fine = (CharacterEnv(level=2, observation="grid", cell_size=size).reset()[0] for size in (32, 16))
    assert fine.shape == (50, 80, 3)
    assert np.abs(fine.reshape(25, 2, 40, 2, 3).mean(axis=(1, 3)) - coarse)[..., [0, 2]].max() <= 48
    for bad in ({"observation": "grid", "cell_size": 33}, {"cell_size": 16}):
        with pytest.raises(ArgumentError, match="cell_size"):
            CharacterEnv(**bad)


def test_an_episode_can_start_from_a_state():
    env = CharacterEnv(shaping=1.0)
    env.reset(seed=0)
    seen = env.step(2)[0]
    state, outcome = env.state, env.step(3)
    assert (env.reset(options={"state": state})[0] == seen).all()
    assert env.step(3)[1:] == outcome[1:]
    with pytest.raises(ArgumentError, match="level"):
        CharacterEnv().reset(options={"state": state})
    with pytest.warns(GfcoreWarning, match="'levle' is ignored"):
        env.reset(options={"levle": 1})


class Recorder:
    def __init__(self):
        self.reset()

    def reset(self):
        self.seen, self.rng = [], np.random.default_rng(0)

    def __call__(self, observation):
        self.seen.append(observation)
        return self.rng.integers(5)


@pytest.mark.parametrize("observation", ["vector", "grid"])
def test_an_agent_sees_from_the_sensors_what_its_policy_saw_in_training(observation):
    settings = {"level": 1, "observation": observation, "frame_skip": 10, "sensors_only": True}
    env, policies = PairEnv(**settings), {"circle": Recorder(), "rectangle": Recorder()}
    observations, _ = env.reset()
    while env.agents:
        observations, *_, infos = env.step({name: policy(observations[name]) for name, policy in policies.items()})
    trained = [policy.seen for policy in policies.values()]
    run = gfcore.play(env.level, PolicyAgent(policies, "both", **settings))
    assert (run.frames, run.error) == (infos["circle"]["frame"], None)
    assert np.array_equal([policy.seen for policy in policies.values()], trained)


def test_an_agent_refuses_a_policy_that_sees_more_than_the_game_shows():
    with pytest.raises(ArgumentError, match="sensors_only"):
        PolicyAgent(Recorder(), sensors_only=False)


@pytest.mark.parametrize("world", ["circle", "rectangle", "cooperative"])
def test_the_solvers_runs_replay_as_demonstrations(world):
    env = PairEnv(level=1) if world == "cooperative" else CharacterEnv(world, level=1)
    env.reset()
    run = gfcore.solve(env.level, frames=100_000, threads=1, frame_skip=4, polish=False)
    for frame in range(0, run.frames, 4):
        actions = {name: moves.index(int(getattr(run, name)[frame])) for name, moves in ACTIONS.items()}
        *_, info = env.step(actions.get(world, actions))
    assert run.complete
    assert info.get("circle", info) == {"level": 1, "diamonds": run.diamonds, "frame": run.frames}
