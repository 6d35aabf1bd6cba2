import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from gfcore.core.errors import ArgumentError, LevelError
from gfcore.interop.rl import ACTIONS, CharacterEnv, CharacterVectorEnv, EpisodeError, PairEnv
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import Simulator

pytestmark = pytest.mark.filterwarnings("error")

VARIANTS = [{}, {"observation": "grid"}, {"levels": "generated", "shaping": 1.0}, {"engine": "pymunk"}]
LEFT, RIGHT = 1, 2
CORRIDOR = Level(circle=(300, 720), rectangle=(100, 710), diamonds=[(500, 720), (900, 720)], time_limit=20)


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("name", ["gfcore/Circle-v0", "gfcore/Rectangle-v0"])
def test_gymnasium_accepts_it(name, settings):
    check_env(gymnasium.make(name, render_mode="rgb_array", **settings).unwrapped)


@pytest.mark.parametrize("settings", VARIANTS)
def test_pettingzoo_accepts_it(settings):
    settings = {"levels": "generated", "time_limit": 1, "frame_skip": 10, **settings}  # so that episodes end
    parallel_api_test(PairEnv(**settings), num_cycles=20)
    parallel_seed_test(lambda: PairEnv(**settings), num_cycles=10)


def test_steps_are_the_simulators_with_frames_skipped():
    level = load("rectangle")[4]
    env, simulator = CharacterEnv("rectangle", levels=level, frame_skip=7), Simulator(level)
    env.reset()
    state = simulator.start()
    for action in np.random.default_rng(0).integers(5, size=60):
        info = env.step(action)[-1]
        simulator.step(state, rectangle=ACTIONS["rectangle"][action], frames=7)
    assert env.state == state
    assert info == {"level": 1, "diamonds": state.diamonds, "frame": 420}


def play_out(env, action):
    env.reset(seed=0)
    steps = [env.step(action)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(action))
    return [step[1] for step in steps], *steps[-1][2:]


def test_rewards_and_endings():
    env = CharacterEnv(levels=CORRIDOR, frame_skip=30)
    rewards, terminated, truncated, _ = play_out(env, RIGHT)
    assert ([reward for reward in rewards if reward], terminated, truncated) == ([1, 2], True, False)
    rewards, terminated, truncated, info = play_out(env, 0)
    assert (sum(rewards), terminated, truncated, info["frame"]) == (0, False, True, 2000)
    with pytest.raises(EpisodeError):
        env.step(0)


@pytest.mark.parametrize("character", ["circle", "rectangle"])
def test_shaping_pays_for_progress_and_sums_to_its_weight(character):
    level = Level(**{character: (300, 710)}, diamonds=[(700, 720), (1100, 720)], time_limit=8)
    env = CharacterEnv(character, levels=level, frame_skip=40, shaping=0.5)
    rewards = play_out(env, RIGHT)[0]
    assert min(rewards) >= 0 < rewards[1] < 0.5
    assert sum(rewards) == pytest.approx(3.5)
    assert sum(play_out(env, LEFT)[0]) < 0


def test_shaping_charges_for_a_diamond_left_out_of_reach():
    ledge = Level(rectangle=(500, 250), diamonds=[(100, 250), (1100, 720)], obstacles=[Obstacle(40, 300, 600, 40)])
    env = CharacterEnv("rectangle", levels=ledge, shaping=1.0, max_seconds=1.5)
    assert sum(play_out(env, RIGHT)[0]) < 0 < sum(play_out(env, LEFT)[0])


def test_the_pair_shares_rewards_and_ends_together():
    env = PairEnv(levels=CORRIDOR, frame_skip=30, shaping=1.0, render_mode="rgb_array")
    env.reset()
    total = 0
    while env.agents:
        seen, rewards, terminated, _, _ = env.step({"circle": RIGHT, "rectangle": 0})
        assert rewards["circle"] == rewards["rectangle"]
        assert (seen["circle"][:9] == seen["rectangle"][-9:]).all()
        total += rewards["circle"]
    assert (total, terminated) == (pytest.approx(4), {"circle": True, "rectangle": True})
    assert env.state() in env.state_space
    assert env.render().shape == (400, 640, 3)


def test_levels_are_fixed_drawn_or_generated():
    def numbers(env, **options):
        return {env.reset(seed=seed, options=options)[1]["level"] for seed in range(30)}

    assert numbers(CharacterEnv(level=3)) == numbers(CharacterEnv(), level=3) == {3}
    assert numbers(CharacterEnv(levels={4: CORRIDOR, 9: CORRIDOR})) == {4, 9}
    env = CharacterEnv(levels="generated")
    assert len(numbers(env)) == 30
    number = env.reset()[1]["level"]
    assert env.level == generate("circle", seed=number)
    env = CharacterEnv(levels=lambda seed: generate("circle", seed=seed, diamonds=7))
    env.reset()
    assert len(env.level.diamonds) == 7


def advance(env, steps):
    """Play with the environment's own random streams, through several episodes."""
    results = []
    for _ in range(steps):
        if isinstance(env, PairEnv):
            results.append(env.step({agent: env.action_space(agent).sample() for agent in env.agents}))
            ended = not env.agents
        else:
            results.append(env.step(env.action_space.sample()))
            ended = not isinstance(env, CharacterVectorEnv) and any(results[-1][2:4])
        if ended:
            results.append(env.reset())
    return results


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("settings", [{}, {"observation": "grid", "shaping": 1.0}])
@pytest.mark.parametrize(
    "make",
    [
        lambda **settings: gymnasium.make("gfcore/Circle-v0", **settings),
        lambda **settings: gymnasium.make_vec("gfcore/Rectangle-v0", 3, **settings),
        PairEnv,
    ],
)
def test_copies_keep_state_clock_and_random_stream(make, settings, twin_of):
    env = make(levels="generated", time_limit=1, frame_skip=10, **settings)
    env.reset(seed=1)
    advance(env, 5)
    twin = twin_of(env)
    future = advance(env, 25)
    assert data_equivalence(advance(twin, 25), future, exact=True)


def test_a_pickle_goes_on_in_a_new_process():
    env = CharacterEnv(levels="generated", time_limit=1)
    env.reset(seed=2)
    advance(env, 9)
    script = "import pickle, sys; env = pickle.load(sys.stdin.buffer); print(env.step(3)[0].tolist(), env.reset()[1])"
    there = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(env), capture_output=True, check=True)
    assert there.stdout.decode().strip() == f"{env.step(3)[0].tolist()} {env.reset()[1]}"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frameskip": 2}, "unknown setting 'frameskip'; try frame_skip"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"observation": "pixels"}, "observation must be one of vector, grid"),
        ({"render_mode": "human"}, "render_mode"),
        ({"engine": "box2d"}, "engine"),
        ({"shaping": -1}, "shaping"),
        ({"time_limit": 0}, "time.limit"),
        ({"max_seconds": 0}, "max_seconds"),
        ({"character": "both"}, "PairEnv"),
        ({"levels": 3}, "expected levels"),
        ({"levels": []}, "has no levels"),
        ({"levels": "rectangle"}, "has no circle"),
        ({"level": 99}, "no level 99"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    for make in (CharacterEnv, CharacterVectorEnv):
        with pytest.raises((ArgumentError, LevelError), match=message):
            make(**settings)


def test_bad_steps_are_refused_and_change_nothing():
    env, pair = CharacterEnv(), PairEnv()
    for call in (lambda: env.step(0), env.render, lambda: pair.step({})):
        with pytest.raises(EpisodeError):
            call()
    env.reset()
    pair.reset()
    for action in (-1, 5, 1.5, None, np.zeros(2, int)):
        with pytest.raises(ArgumentError):
            env.step(action)
        with pytest.raises(ArgumentError):
            pair.step({"circle": 0, "rectangle": action})
    with pytest.raises(ArgumentError):
        pair.step({"circle": 0})
    assert env.step(np.array(1))[-1]["frame"] == pair.step({"circle": 0, "rectangle": 0})[-1]["circle"]["frame"] == 4
