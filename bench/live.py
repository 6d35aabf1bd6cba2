"""The gfcore agent with 20 ms of set-up, beside the papers' agents, under hard conditions. It takes some minutes.

    python -m bench.live official pymunk nudges slips    # also: held-out, generated; and realtime

Only levels that `solve(robust=True)` can finish are played. Real time costs as long as the runs last, so those are
played side by side, each in a process of its own.
"""

import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np

import gfcore
from bench.scores import HELD_OUT, OFFICIAL
from gfcore import Level, Move, Sensors
from gfcore.agents.planner import GfcoreAgent
from gfcore.cli.common import print_table
from tests.shared import SHARED

SET_UP, DEADLINE = 0.02, 0.002
ROBUST_FRAMES = 300_000
REAL_TIME_PROCESSES = 4
PAPERS = {"circle": "oonishi", "rectangle": "thesis", "both": "ucm"}
CONDITIONS: dict[str, dict[str, Any]] = {
    "pymunk": {"engine": "pymunk"},
    "nudges": {"nudges": 0.5},
    "slips": {"slip": 0.05, "speed_noise": 2},
    "realtime": {"realtime": True},
}


class Outcome(NamedTuple):
    complete: bool
    score: float
    cpu_seconds: list[float]  # of each decision


class TimedAgent(GfcoreAgent):
    def __init__(self) -> None:
        super().__init__(SET_UP, deadline=DEADLINE)
        self.cpu_seconds: list[float] = []

    def act(self, sensors: Sensors, frame: int | None = None) -> tuple[Move, Move]:
        began = time.thread_time()
        moves = super().act(sensors, frame)
        self.cpu_seconds.append(time.thread_time() - began)
        return moves


def levels_of(suite: str) -> list[Level]:
    if suite == "generated":
        return [gfcore.generate(track, seed=9000 + seed, time_limit=60) for track in PAPERS for seed in range(20)]
    worlds = {"official": OFFICIAL, "held-out": HELD_OUT}[suite]
    return [level for world in worlds for level in gfcore.load(SHARED / "levels" / f"{world}.xml").values()]


def outcome(level: Level, is_ours: bool, condition: str) -> Outcome:
    agent = TimedAgent() if is_ours else PAPERS[level.track]
    run = gfcore.play(level, agent, noise=1, lag="game", max_seconds=60, **CONDITIONS[condition])
    if is_ours and not run.complete:
        print(f"{condition}: {level.origin or level.description}: {run.error or run}", file=sys.stderr)
    return Outcome(run.complete, run.score(), getattr(agent, "cpu_seconds", []))


def main(suite: str, *conditions: str) -> None:
    tracks = defaultdict(list)
    for level in levels_of(suite):
        if gfcore.solve(level, frames=ROBUST_FRAMES, threads=1, robust=True, polish=False).complete:
            tracks[level.track].append(level)
    rows = []
    for condition in conditions:
        with ProcessPoolExecutor(REAL_TIME_PROCESSES if condition == "realtime" else 1) as pool:
            for track, levels in tracks.items():
                count = len(levels)
                ours, theirs = (
                    list(pool.map(outcome, levels, [is_ours] * count, [condition] * count)) for is_ours in (True, False)
                )
                times = np.concatenate([it.cpu_seconds for it in ours])
                figures = [
                    (f"{sum(it.complete for it in runs)}/{count}", round(np.mean([it.score for it in runs])))
                    for runs in (ours, theirs)
                ]
                timing = f"{np.mean(times <= DEADLINE):.3%}", f"{times.max() * 1e3:.1f}"
                rows.append((condition, track, *figures[0], *figures[1], *timing))
    print_table(("condition", "track", "complete", "score", "paper's", "its score", "in time", "worst ms"), rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
