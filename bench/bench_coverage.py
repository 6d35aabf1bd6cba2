"""How many solvable levels each track's route covers, and how many of its legs the controllers carry out.

A level is solvable if following the route finishes it, or failing that the solver does within SOLVER_FRAMES. A leg is a
leap, a climb or the like, with the ground that leads up to it. Two shares are given. The first counts a leg as failed
only where it stops a route that takes every diamond, so it misses those that another route gets round. The second
counts every try, and a leg that never works is tried dozens of times. These are counts, and do not depend on the
machine.
"""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass

import pytest

import gfcore
from bench.scores import HELD_OUT
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.rehearsal import rehearse
from tests.shared import SHARED

TARGETS = {"rectangle": "98%", "circle": "98%", "cooperative": "94%"}
GENERATED_SEEDS = range(9000, 9100)  # nothing is tuned on these
REHEARSAL_FRAMES, TRIES = 40_000, 4
SOLVER_FRAMES = 600_000
ROUTE_EXPANSIONS = 200_000


@dataclass
class Tally:
    solvable: int = 0
    covered: int = 0
    followed: int = 0
    legs: int = 0
    stopped: int = 0
    tries: int = 0

    def add(self, track: str, level: gfcore.Level) -> None:
        simulator = gfcore.Simulator(level)
        navigator = importlib.import_module(f"gfcore.control.{track}").navigator(level)
        problem, state = CompiledProblem(simulator.world, 2 ** len(level.diamonds) - 1), simulator.start()
        circle, rectangle, _, legs, failures = rehearse(problem, navigator, state, REHEARSAL_FRAMES, TRIES)
        simulator.run(state, list(circle), list(rectangle))
        followed = state.status == gfcore.Status.COMPLETE
        if not (followed or gfcore.solve(level, frames=SOLVER_FRAMES, threads=1, polish=False).complete):
            return
        route = gfcore.find_route(gfcore.build_graph(level, extended=track == "rectangle"), iterations=ROUTE_EXPANSIONS)
        self.solvable += 1
        covered = len(route.diamonds) == len(level.diamonds)
        self.covered += covered
        self.stopped += covered and not followed
        self.followed += followed
        self.legs += legs + followed  # the leg that finishes the level never reports
        self.tries += legs + followed + failures


def levels_of(track: str, source: str) -> Iterable[gfcore.Level]:
    if source == "generated":
        return [gfcore.generate(track, seed=seed) for seed in GENERATED_SEEDS]
    if source == "community":
        files = list(SHARED.glob("benchmarks/community.xml"))
    else:
        files = [it for it in SHARED.glob(f"levels/{track}-*.xml") if (it.stem in HELD_OUT) == (source == "held out")]
    playing = "both" if track == "cooperative" else track
    levels = [level for file in sorted(files) for level in gfcore.load(file).values()]
    return [level for level in levels if level.track == playing and level.diamonds and not level.moving_parts]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / max(whole, 1):.1%}"


@pytest.mark.parametrize("source", ["official", "held out", "community", "generated"])
@pytest.mark.parametrize("track", TARGETS)
def test_coverage(track, source, note):
    tally = Tally()
    for level in levels_of(track, source):
        tally.add(track, level)
    if not tally.solvable:
        pytest.skip("set GFCORE_SHARED to the official and community levels")
    group = f"routes on solvable {track} levels"
    note(group, f"{source}: every diamond on the route", share(tally.covered, tally.solvable), target=TARGETS[track])
    note(group, f"{source}: finished by following it", share(tally.followed, tally.solvable))
    note(group, f"{source}: legs carried out", share(tally.legs, tally.legs + tally.stopped), target="97%")
    note(group, f"{source}: tries at a leg that work", share(tally.legs, tally.tries))
