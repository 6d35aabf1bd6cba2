"""Measures the solver, which spends its whole budget, so that what counts is how far it gets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gfcore.drawing.charts import Chart
from gfcore.levels import Level
from gfcore.physics.run import Run
from gfcore.profiling.meters import LEAST_REPEATS, resident_bytes, time_calls
from gfcore.profiling.records import Measurement
from gfcore.solver import solve

SOLVER = "solver"
SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)  # of the budget, for the charts


def measure_solver(level: Level, budget: float, seed: int, repeats: int) -> Measurement:
    repeats = min(repeats, LEAST_REPEATS)
    seeds, held = iter(range(seed, seed + repeats)), [resident_bytes()]

    def attempt() -> tuple[Run, dict[str, float]]:
        better: list[Run] = []
        run = _solve(
            level, budget, next(seeds), on_improve=better.append, on_progress=lambda _: held.append(resident_bytes())
        )
        counters = {name: float(run.stats[name] or 0) for name in ("frames", "expanded", "attempts")}
        if first := next((each for each in better if each.complete), None):
            counters["first_finish_ms"] = 1e3 * float(first.stats["seconds"] or 0)
        return run, counters

    timing, results = time_calls(attempt, 0, repeats)
    run, counters = sorted(results, key=lambda result: (-result[0].diamonds, result[0].frames))[len(results) // 2]
    return Measurement(
        SOLVER, timing, max(held) - held[0], counters, str(run.stats["stopped"]), run.diamonds, run.seconds
    )


def solver_effort(level: Level, budget: float, seed: int) -> NDArray[np.float64]:
    maps: list[NDArray[np.float64]] = []
    _solve(level, budget, seed, effort=maps.append)
    return maps[0]


def solver_charts(level: Level, longest: float, seed: int) -> list[Chart]:
    budgets = [share * longest for share in SHARES]
    runs = [_solve(level, budget, seed) for budget in budgets]
    figures: dict[str, list[float | None]] = {
        "diamonds taken": [run.diamonds for run in runs],
        "seconds to finish the level": [run.seconds if run.complete else None for run in runs],
    }
    return [
        Chart("The solver against budget", "budget (s)", label, budgets, {SOLVER: values})
        for label, values in figures.items()
    ]


def _solve(level: Level, budget: float, seed: int, **callbacks: Any) -> Run:
    return solve(level, budget, seed=seed, catch_ctrl_c=False, **callbacks)
