import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from gfcore.core.errors import ArgumentError
from gfcore.interop.rl import CharacterVectorEnv, EpisodeError
from gfcore.levels import Level, Obstacle

pytestmark = pytest.mark.filterwarnings("error")


def short_levels(character):
    """Levels that random play both finishes and runs out of time on."""
    return [
        Level(**{character: (600, 710)}, diamonds=[(500, 720)], time_limit=2),
        Level(**{character: (300, 710)}, diamonds=[(300, 720), (400, 720)], time_limit=1),
        Level(**{character: (200, 400)}, diamonds=[(900, 90)], obstacles=[Obstacle(100, 500, 150, 30)], time_limit=1),
    ]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("character", "settings"),
    [
        ("circle", {}),
        ("rectangle", {"observation": "grid"}),
        ("circle", {"shaping": 0.3}),
        ("circle", {"max_episode_steps": 9, "terminate_on_time_limit": True, "sensors_only": True}),
        ("rectangle", {"levels": "generated", "time_limit": 1}),
    ],
)
def test_it_matches_sync_vector_env_step_for_step(character, settings, mode):
    name = f"gfcore/{character.title()}-v0"
    settings = {"levels": short_levels(character), "frame_skip": 15, **settings}
    native = gymnasium.make_vec(name, 6, autoreset_mode=mode, **settings)
    sync = gymnasium.make_vec(name, 6, "sync", vector_kwargs={"autoreset_mode": mode}, **settings)
    assert isinstance(native, CharacterVectorEnv)
    assert (native.metadata, native.observation_space, native.action_space) == (
        sync.metadata,
        sync.observation_space,
        sync.action_space,
    )
    history = []

    def both(method, *arguments, **keywords):
        ours = getattr(native, method)(*arguments, **keywords)
        assert data_equivalence(ours, getattr(sync, method)(*arguments, **copy.deepcopy(keywords)), exact=True)
        history.append((ours, copy.deepcopy(ours)))
        return ours

    both("reset", seed=3)
    endings = np.zeros(2)
    for step, actions in enumerate(np.random.default_rng(0).integers(5, size=(90, 6))):
        _, _, terminated, truncated, _ = both("step", actions)
        endings += terminated.sum(), truncated.sum()
        if step == 30:
            both("reset")
        elif step == 50:
            both("reset", seed=[9, None] * 3, options={"level": 2})
        elif (mode is AutoresetMode.DISABLED or step % 4 == 0) and (terminated | truncated).any():
            both("reset", options={"reset_mask": terminated | truncated})
    assert endings[1] > 0
    assert endings[0] > 0 or settings["levels"] == "generated"
    assert all(data_equivalence(returned, as_it_was, exact=True) for returned, as_it_was in history)


def test_threads_change_nothing():
    one, three = (CharacterVectorEnv(100, frame_skip=10, threads=threads) for threads in (1, 3))
    assert data_equivalence(one.reset(seed=0), three.reset(seed=0), exact=True)
    for actions in np.random.default_rng(0).integers(5, size=(12, 100)):
        assert data_equivalence(one.step(actions), three.step(actions), exact=True)
    assert data_equivalence(one.step(actions), copy.deepcopy(three).step(actions), exact=True)
    three.close()


def test_the_buffer_is_reused_only_on_request_and_never_holds_a_final_observation():
    settings = {"levels": short_levels("circle")[2], "frame_skip": 100, "autoreset_mode": "SameStep"}
    envs = CharacterVectorEnv(2, copy=False, **settings)
    first = envs.reset(seed=0)[0]
    seen, _, _, truncated, infos = envs.step([0, 0])
    assert seen is first
    assert truncated.all()
    assert (infos["final_obs"][0][9], seen[0, 9]) == (0, 1)  # the time left


def test_it_renders_and_takes_vector_wrappers():
    envs = gymnasium.make_vec(
        "gfcore/Circle-v0", 2, levels=short_levels("circle")[1], frame_skip=200, render_mode="rgb_array"
    )
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    assert envs.step(np.array([0, 2]))[-1]["episode"]["r"].tolist() == [1, 3]
    still, rolled = envs.render()
    assert still.shape == (400, 640, 3)
    assert (still != rolled).any()


def test_misuse_is_refused():
    envs = CharacterVectorEnv(2, levels=short_levels("circle"), frame_skip=200, autoreset_mode="Disabled")
    for call in (lambda: envs.step([0, 0]), lambda: envs.reset(options={"reset_mask": np.array([True, False])})):
        with pytest.raises(EpisodeError, match="call reset"):
            call()
    envs.reset()
    for actions in ([0], [0, 5], [-1, 0], [0.0, 1.0], None, [0, [1]]):
        with pytest.raises(ArgumentError, match="actions"):
            envs.step(actions)
    for keywords in ({"seed": [1]}, {"seed": -1}, {"options": {"reset_mask": [True, True]}}, {"options": 3}):
        with pytest.raises(ArgumentError):
            envs.reset(**keywords)
    envs.step([0, 0])
    with pytest.raises(EpisodeError, match="environment 0 has ended"):
        envs.step([0, 0])
    for keywords in ({"num_envs": 0}, {"engine": "pymunk"}, {"autoreset_mode": "never"}, {"threads": 0}):
        with pytest.raises(ArgumentError):
            CharacterVectorEnv(**keywords)


def test_attributes_and_calls_are_those_of_sync_vector_env():
    found = []
    for mode in ("vector_entry_point", "sync"):
        envs = gymnasium.make_vec("gfcore/Circle-v0", 2, mode, levels="generated")
        envs.reset(seed=5)
        envs.set_attr("colour", ["red", "blue"])
        envs.set_attr("np_random", [np.random.default_rng(seed) for seed in (1, 2)])
        calls = envs.call("reset"), envs.call("step", 2), envs.step(np.array([3, 1]))
        found.append((calls, [envs.get_attr(name) for name in ("colour", "level", "state", "character")]))
        with pytest.raises(ValueError, match="2"):
            envs.set_attr("colour", [1, 2, 3])
        with pytest.raises(AttributeError):
            envs.get_attr("flavour")
    assert data_equivalence(*found, exact=True)


def test_one_whose_settings_were_refused_can_be_closed():
    envs = CharacterVectorEnv.__new__(CharacterVectorEnv)
    envs.close()
    assert envs.closed
