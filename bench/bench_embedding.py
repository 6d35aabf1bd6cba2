"""The cost of calling the simulator from Numba, and of the first frame in a fresh process."""

import subprocess
import sys

import pytest
from numba import njit

import gfcore.interop.numba  # noqa: F401
from gfcore.levels import load
from gfcore.physics import Move, Simulator

ROUNDS = 2000
SIMULATOR = Simulator(load("circle")[2])

FIRST_FRAME = """
import time
import gfcore.agents

level = gfcore.load("circle")[2]
simulator, agent = gfcore.Simulator(level), gfcore.agents.make_agent("oonishi")
agent.setup(level, 60, 0)
state = simulator.start()
began = time.perf_counter()
simulator.step(state, circle=agent.act(simulator.sense(state)))
print(time.perf_counter() - began)
"""


def look_ahead(simulator, root):
    trial, total = root.copy(), 0.0
    for _ in range(ROUNDS):
        trial.restore(root)
        simulator.step(trial, circle=Move.ROLL_RIGHT)
        total += trial.circle.x
    return total


@pytest.mark.parametrize("caller", ["Python", "Numba"])
def test_look_ahead(benchmark, record, caller):
    function = njit(nogil=True)(look_ahead) if caller == "Numba" else look_ahead
    root = SIMULATOR.start()
    SIMULATOR.step(root, circle=Move.ROLL_RIGHT, frames=150)
    assert function(SIMULATOR, root) == look_ahead(SIMULATOR, root)
    benchmark(function, SIMULATOR, root)
    record("restore, step and read a rolling circle", f"from {caller}", per=ROUNDS, peer=caller == "Python")


def test_first_frame(benchmark, note):
    printed = benchmark.pedantic(subprocess.check_output, ([sys.executable, "-c", FIRST_FRAME],), rounds=1)
    note("a fresh process", "first frame: sense, decide, step", f"{float(printed) * 1e6:.0f} µs", target="under 10 ms")
