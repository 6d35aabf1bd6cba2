"""The gfcore agent's decisions: while it only follows its plan, and while it repairs it on pymunk."""

import numpy as np
import pytest

import gfcore
from gfcore.agents.planner import GfcoreAgent

DEADLINE = 0.005


@pytest.mark.parametrize("engine", ["exact", "pymunk"])
@pytest.mark.parametrize("world", ["circle", "rectangle", "cooperative"])
def test_decisions(benchmark, note, world, engine):
    level, agent = gfcore.load(world)[3], GfcoreAgent(0.75, deadline=DEADLINE)
    run = benchmark.pedantic(gfcore.play, (level, agent), {"engine": engine, "noise": 1, "lag": "game"}, rounds=1)
    assert run.error is None
    latencies = np.array(run.latencies)
    median, slow = np.percentile(latencies, [50, 99]) * 1000
    group, name = "gfcore agent: one decision", f"{world}, {engine}"
    note(group, f"{name}: median", f"{median:.3f} ms")
    note(group, f"{name}: 99th percentile", f"{slow:.3f} ms", target="5 ms")
    note(group, f"{name}: within the deadline", f"{np.mean(latencies <= DEADLINE):.1%}", target="99%")
