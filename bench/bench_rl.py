"""Frames a second in the vector environment, with observations, against Gymnasium's SyncVectorEnv."""

import gymnasium
import numpy as np
import pytest

import gfcore.interop.rl  # noqa: F401 (registers the environments)

GROUP, FRAME_SKIP = "reinforcement learning: time a circle frame, random actions on the bundled levels", 4
SYNC = {"vectorization_mode": "sync"}


@pytest.mark.parametrize(
    ("name", "count", "settings", "target"),
    [
        ("SyncVectorEnv, pymunk engine", 16, {**SYNC, "engine": "pymunk"}, ""),
        ("SyncVectorEnv, exact engine", 16, SYNC, ""),
        ("native, 16 environments", 16, {}, ""),
        ("native, 1,024 on one thread", 1024, {"threads": 1}, ""),
        ("native, 1,024 on two threads", 1024, {"threads": 2}, "20x, and 2 µs"),
        ("the same with grid observations", 1024, {"threads": 2, "observation": "grid"}, "2 µs"),
        ("the same on generated levels", 1024, {"threads": 2, "levels": "generated"}, ""),
        ("generated levels, on one thread", 1024, {"threads": 1, "levels": "generated"}, "as on bundled levels"),
        ("two threads, with shaping, on one level", 1024, {"threads": 2, "level": 2, "shaping": 1.0}, ""),
    ],
)
def test_step(benchmark, record, name, count, settings, target):
    envs = gymnasium.make_vec("gfcore/Circle-v0", count, frame_skip=FRAME_SKIP, **settings)
    envs.reset(seed=0)
    random, steps = np.random.default_rng(0), 25

    def play():
        for actions in random.integers(5, size=(steps, count)):
            envs.step(actions)

    benchmark.pedantic(play, rounds=5, warmup_rounds=2)
    record(GROUP, name, per=steps * count * FRAME_SKIP, peer="pymunk" in name, target=target)
