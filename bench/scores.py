"""The solver's scores on the official worlds, beside the published ones. It takes too long for `make bench`.

    python -m bench.scores solve official runs.jsonl    # also: held-out, mirrored, unusual
    python -m bench.scores referee runs.jsonl           # needs GFCORE_GAME
    python -m bench.scores report runs.jsonl docs/images/scores.png

The solver never looks at its budget, so one search gives the run for each shorter budget: the best that it had by then.
"""

import dataclasses
import json
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from gfcore import Level, Run, load, solve
from gfcore.cli.common import print_table
from gfcore.drawing.charts import Chart, save_charts
from gfcore.levels import Point
from gfcore.levels.model import WIDTH
from tests.physics.referee.recordings import first_difference, read, record
from tests.physics.referee.scenes import Scene
from tests.shared import SHARED


class Published(NamedTuple):
    completion_bonus: int
    diamond_bonus: int
    best_agents: int | None = None
    best_human: int | None = None


OFFICIAL = {
    "rectangle-2014": Published(1000, 100, 9081, 10462),
    "rectangle-2016": Published(200, 100, 4033, 4933),
    "rectangle-2022.2": Published(1000, 300, 15424, 17758),
    "circle-2014": Published(1000, 100, 9768, 10451),
    "circle-2017": Published(200, 100, 4358, 4426),
    "circle-2022.1": Published(1000, 300, 19078, 19943),
    "cooperative-2013": Published(1000, 100, 7518, 10458),
    "cooperative-2017": Published(200, 100, 3773, 4321),
    "cooperative-2022.1": Published(1000, 300, 15119, 18200),
}
HELD_OUT = dict.fromkeys(("rectangle-2022.1", "circle-2022.2", "cooperative-2022.2"), Published(1000, 300))
UNUSUAL = dict.fromkeys(("thesis", "unusual/thirty-five-diamonds"), Published(1000, 100))
SUITES = {
    "official": (OFFICIAL, (0.01, 0.02, 0.05, 0.1, 0.25, 1, 5)),
    "held-out": (HELD_OUT, (0.1, 0.25, 1)),
    "mirrored": (OFFICIAL, (0.1, 0.25)),
    "unusual": (UNUSUAL, (5,)),
}


class Result(NamedTuple):
    suite: str
    world: str
    budget: float
    run: Run


def mirrored(level: Level) -> Level:
    def flip(point: Point) -> Point:
        return (WIDTH - point[0], point[1]) if min(point) > 0 else point

    return dataclasses.replace(
        level,
        circle=flip(level.circle),
        rectangle=flip(level.rectangle),
        diamonds=tuple(map(flip, level.diamonds)),
        obstacles=tuple(
            dataclasses.replace(box, x=WIDTH - box.right, y=box.top, centered=False) for box in level.obstacles
        ),
    )


def solve_suite(suite: str, path: str) -> None:
    worlds, budgets = SUITES[suite]
    for world in worlds:
        for level in load(SHARED / "levels" / f"{world}.xml").values():
            level = mirrored(level) if suite == "mirrored" else level
            found = [Run.simulate(level, "0", stats={"seconds": 0})]
            # Without a time limit, a faster run scores no more.
            last = solve(
                level, budgets[-1], on_improve=found.append, polish=level.time_limit is not None, catch_ctrl_c=False
            )
            runs = [[run for run in found if run.stats["seconds"] <= budget][-1] for budget in budgets[:-1]]
            with Path(path).open("a") as file:
                for budget, run in zip(budgets, [*runs, last], strict=True):
                    print(json.dumps([suite, world, budget, run.to_dict()]), file=file)


def results(path: str) -> list[Result]:
    rows = map(json.loads, Path(path).read_text().splitlines())
    return [Result(suite, world, budget, Run.from_dict(run)) for suite, world, budget, run in rows]


def referee(path: str) -> None:
    """Replay every run in the official game, and compare every column of every frame."""

    def differences(scenes: list[Scene]) -> list[str | None]:
        with tempfile.TemporaryDirectory() as folder:
            record(scenes, Path(folder, "runs.npz"))
            recordings = zip(scenes, read(Path(folder, "runs.npz")), strict=True)
            return [
                first_difference(scene.level, scene.circle, scene.rectangle, game[-1]) for scene, game in recordings
            ]

    scenes = list(dict.fromkeys(Scene(it.run.level, it.run.circle, it.run.rectangle) for it in results(path)))
    with ThreadPoolExecutor(2) as threads:
        found = [it for half in threads.map(differences, (scenes[::2], scenes[1::2])) for it in half]
    print(f"{found.count(None)} of {len(found)} runs are the same in the game", *filter(None, found), sep="\n")


def report(path: str, picture: str) -> None:
    grouped = defaultdict(list)
    for suite, world, budget, run in results(path):
        grouped[suite, world, budget].append(run)
    rows, totals = [], {}
    for (suite, world, budget), runs in grouped.items():
        published = SUITES[suite][0][world]
        totals[suite, world, budget] = total = sum(run.score(*published[:2]) for run in runs)
        counts = sum(run.complete for run in runs), sum(run.diamonds for run in runs)
        rows.append((suite, world, budget, *counts, round(total), *published[2:]))
    print_table(("suite", "world", "budget", "complete", "diamonds", "score", "best agents", "best human"), rows)

    budgets = list(SUITES["official"][1])
    lines = {
        world: [100 * totals["official", world, budget] / published.best_human for budget in budgets]
        for world, published in OFFICIAL.items()
    }
    save_charts(
        [Chart("Score against budget", "seconds a level", "% of the best human", budgets, lines, True)], picture
    )


if __name__ == "__main__":
    {"solve": solve_suite, "referee": referee, "report": report}[sys.argv[1]](*sys.argv[2:])
