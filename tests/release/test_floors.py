"""Scores stay near those of the last release, and no decision does unbounded work. Nothing here reads the clock."""

import sys

import numpy as np
import pytest

import gfcore
from gfcore.agents import make_agent

REPAIR_FRAMES = 600
LONGEST_SLICE = 150  # frames; a few strides of a search, once begun, are finished
GFCORE_AGENT = f"gfcore,frames=40000,threads=1,repair_frames={REPAIR_FRAMES}"
DRIFT = {"engine": "pymunk", "nudges": 0.5}


@pytest.mark.parametrize(
    ("agent", "world", "levels", "floor"),
    [
        ("thesis", "rectangle", None, 15_700),
        ("kim", "rectangle", None, 15_450),
        ("oonishi", "circle", None, 14_150),
        ("ucm", "cooperative", [1, 2, 3, 4, 7, 8], 7_250),
    ],
)
def test_the_score_of_an_agent(agent, world, levels, floor):
    [total] = gfcore.evaluate(agent, world, levels=levels, seeds=1, workers=1).totals
    assert total.score >= floor


@pytest.mark.parametrize(("world", "floor"), [("rectangle", 3_540), ("circle", 3_430), ("cooperative", 3_610)])
def test_the_score_of_the_solver(world, floor):
    runs = [gfcore.solve(gfcore.load(world)[number], frames=100_000, threads=1) for number in (2, 3, 6)]
    assert sum(run.score() for run in runs) >= floor


class Counted:
    """Wraps an agent, and counts the Python calls and the frames of search in each of its decisions."""

    def __init__(self, name):
        self.agent, self.calls, self.frames = make_agent(name), [], []
        self.setup = self.agent.setup

    def act(self, sensors):
        self.calls.append(0)
        sys.setprofile(self.count)
        try:
            return self.agent.act(sensors)
        finally:
            sys.setprofile(None)
            self.frames.append(getattr(getattr(self.agent, "_planner", None), "frames", 0))

    def count(self, frame, event, _):
        if event == "call":
            self.calls[-1] += 1


@pytest.mark.parametrize(
    ("agent", "world", "most_calls"),
    [("thesis", "rectangle", 200), ("kim", "rectangle", 200), ("oonishi", "circle", 100), ("ucm", "cooperative", 600)],
)
def test_a_decision_makes_few_calls(agent, world, most_calls):
    counted = Counted(agent)
    assert gfcore.play(gfcore.load(world)[1], counted, **DRIFT).complete
    assert 0 < max(counted.calls) <= most_calls


@pytest.mark.parametrize(("world", "floor"), [("rectangle", 1_170), ("circle", 1_000), ("cooperative", 1_100)])
def test_the_gfcore_agent_scores_under_drift_and_keeps_to_its_frames(world, floor):
    counted = Counted(GFCORE_AGENT)
    assert gfcore.play(gfcore.load(world)[1], counted, **DRIFT).score() >= floor
    assert 0 < max(np.diff(counted.frames)) <= REPAIR_FRAMES + LONGEST_SLICE
    assert max(counted.calls) <= 20
