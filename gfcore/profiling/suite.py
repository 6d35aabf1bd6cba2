"""Runs searches x levels x seeds."""

import dataclasses
import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gfcore.core.checks import flag, real_number, whole_number
from gfcore.core.errors import ArgumentError, LevelError
from gfcore.core.files import StrPath
from gfcore.core.jobs import Failure, run_jobs
from gfcore.core.jobs.journal import Journal
from gfcore.core.names import split_options
from gfcore.evaluation.selection import Worlds, choose_levels, name_worlds, seed_list
from gfcore.graphs import build_graph
from gfcore.levels import Character, Level, generate
from gfcore.physics import Simulator
from gfcore.profiling.benchmarks import Benchmark, Case
from gfcore.profiling.measuring import gap_to, route_measurement, solver_call, solver_measurement
from gfcore.profiling.records import Answer, Measurement, describe_machine, work_digest
from gfcore.profiling.sampling import sample_in_turns
from gfcore.profiling.searches import Methods, Search, SearchError, as_searches
from gfcore.search import METHODS

GENERATED = "generate:"
GENERATED_OPTIONS = ("count", "seed", "diamonds", "obstacles", "coloured", "time_limit")
MCTS_ITERATIONS = 1000  # it never finishes by itself, so its time is that of a fixed amount of work
CURVE_BUDGETS = tuple(10 ** (exponent / 2) for exponent in range(-10, 5))
PAUSE = 0.001  # seconds between repeats
SLOW_REPEATS = 2  # of a search that takes seconds: enough to see whether it reproduces


@dataclass(frozen=True)
class Settings:
    """As in `benchmark`, whose defaults these are."""

    repeats: int = 20
    budget: float = 1.0
    solver_frames: int = 200_000
    character: Character | None = None
    extended: bool = False

    def __post_init__(self) -> None:
        whole_number("repeats", self.repeats, 1)
        real_number("budget", self.budget, 0)
        whole_number("solver_frames", self.solver_frames, 1)
        flag("extended", self.extended)


def benchmark(
    methods: Methods = METHODS,
    worlds: Worlds = "rectangle",
    *,
    levels: Iterable[int] | None = None,
    seeds: int | Iterable[int] = 3,
    repeats: int = Settings.repeats,
    budget: float = Settings.budget,
    solver_frames: int = Settings.solver_frames,
    character: Character | None = None,
    extended: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    journal: StrPath | None = None,
    progress: Callable[[], object] | None = None,
) -> Benchmark:
    """Measure every search on every level with every seed.

    Args:
        methods: Names such as "subgoal,weight=2", "solver" and "mine:search", or functions from a graph to a `Route`.
            A mapping gives them other names. The first is what the others are compared with.
        worlds: As for `evaluate`, and also generated ones such as "generate:circle,count=20,diamonds=9".
        levels: The numbers of the levels to use in each world. By default, all.
        seeds: The seeds, or how many to count from 0.
        repeats: How often each case is timed, as far as that fits in a second.
        budget: Seconds for each route search.
        solver_frames: Simulated frames for each run of the solver, which has one thread.
        character: Whose graph to build, as for `build_graph`.
        extended: Use the rectangle's extended graph.
        workers: As for `evaluate`, and so are `scheduler`, `timeout`, `journal` and `progress`.

    Returns:
        Every case, with their totals and comparisons. A search that raises, crashes or hangs fails only that case.

    Raises:
        ArgumentError: If an argument is wrong, or no level can be searched.

    Example:
        >>> result = benchmark(["subgoal", "greedy"], "rectangle", levels=[3, 5], seeds=1, repeats=2, workers=0)
        >>> [totals.solved for totals in result.totals]
        [2, 0]
    """
    suite = Suite(methods, worlds, levels, seeds, Settings(repeats, budget, solver_frames, character, extended))
    return suite.run(workers=workers, scheduler=scheduler, timeout=timeout, journal=journal, progress=progress)


@dataclass(frozen=True)
class Job:
    search: Search
    world: str
    number: int
    level: Level
    seed: int
    settings: Settings
    digest: str

    def __str__(self) -> str:
        return f"{self.search.name} on {self.world}, level {self.number}"


class Suite:
    """The checked jobs, by key. Each level that is searched for routes also has one that finds its best route."""

    def __init__(
        self, methods: Methods, worlds: Worlds, levels: Iterable[int] | None, seeds: Any, settings: Settings
    ) -> None:
        searches, all_seeds = as_searches(methods), seed_list(seeds)
        chosen = choose_levels(_name_worlds(worlds), levels)
        self._settings = settings
        self._skipped: list[str] = []
        self._prints = {search: search.fingerprint() for search in (*searches, _REFERENCE)}
        self.jobs: dict[str, Job] = {}
        usable = []
        for world, number, level in chosen:
            able = [search for search in searches if self._can_use(search, f"{world}, level {number}", level)]
            usable.append((world, number, level, work_digest(level, settings.character, settings.extended), able))
        # Seeds are outermost, so that a level is timed at several moments.
        for seed in all_seeds:
            for world, number, level, digest, able in usable:
                for search in able:
                    self._add(Job(search, world, number, level, seed, settings, digest))
                if any(not search.is_solver for search in able):
                    self._add(Job(_REFERENCE, world, number, level, 0, settings, digest))
        if not self.jobs:
            raise ArgumentError("nothing to measure" + "".join(f": {reason}" for reason in self._skipped[:1]))

    def run(self, **venue: Any) -> Benchmark:
        """`venue` holds the options of `run_jobs`."""
        kept = {} if venue["journal"] is None else Journal(venue["journal"], Measurement).results
        resumed = sum(key in kept for key, job in self.jobs.items() if job.search is not _REFERENCE)
        finished = run_jobs(_measure, self.jobs, Measurement, **venue)
        results = [(self.jobs[key], result) for key, result in finished.results.items()]
        best: dict[tuple[str, bool], tuple[int, float]] = {}
        for job, result in results:
            if isinstance(result, Measurement):
                kind, found = (job.digest, job.search.is_solver), (result.diamonds or 0, result.cost or 0.0)
                best[kind] = min(best.get(kind, found), found, key=lambda answer: (-answer[0], answer[1]))
        cases = [
            _case(job, result, *best.get((job.digest, job.search.is_solver), (0, 0.0)))
            for job, result in results
            if job.search is not _REFERENCE
        ]
        order = [search.name for search in self._prints]
        cases.sort(key=lambda case: (order.index(case.search), case.world, case.level, case.seed))
        settings = {"budget": self._settings.budget, "solver_frames": self._settings.solver_frames}
        skipped = list(dict.fromkeys(self._skipped))
        return Benchmark(describe_machine(), settings, cases, skipped, resumed)

    def _add(self, job: Job) -> None:
        parts = (job.search.name, self._prints[job.search], job.world, job.number, job.digest, job.seed)
        text = repr((*parts, dataclasses.astuple(job.settings), describe_machine()))
        self.jobs[hashlib.sha256(text.encode()).hexdigest()[:32]] = job

    def _can_use(self, search: Search, place: str, level: Level) -> bool:
        try:
            level.require_characters(level.track if search.is_solver else self._settings.character or level.track)
            if search.is_solver:
                Simulator(level)
            else:
                level.require_static()
        except LevelError as error:
            self._skipped.append(f"{place}: {str(error).removeprefix(f'{level.origin}: ')}")
            return False
        return True


_REFERENCE = Search("auto", "the best route")


def _name_worlds(worlds: Any) -> dict[str, Mapping[int, Level]]:
    if isinstance(worlds, Mapping):
        return name_worlds(worlds)
    listed = list(worlds) if isinstance(worlds, Iterable) and not isinstance(worlds, str | os.PathLike) else [worlds]
    made = {each: _generated(each) for each in listed if isinstance(each, str) and each.startswith(GENERATED)}
    return name_worlds([each for each in listed if not isinstance(each, str) or each not in made]) | made


def _generated(text: str) -> dict[int, Level]:
    track, options = split_options("world", text.removeprefix(GENERATED))
    if unknown := [name for name in options if name not in GENERATED_OPTIONS]:
        raise ArgumentError(f"{text}: the options are {', '.join(GENERATED_OPTIONS)}, not {unknown[0]!r}")
    count, seed = whole_number("count", options.pop("count", 10), 1), whole_number("seed", options.pop("seed", 0))
    return {index + 1: generate(track, seed=seed + index, **options) for index in range(count)}


def _case(job: Job, result: Measurement | Failure, best_diamonds: int, best_cost: float) -> Case:
    target = len(job.level.diamonds) if job.search.is_solver else best_diamonds
    case = Case(job.search.name, job.world, job.number, job.seed, job.digest, best_diamonds, best_cost, target, None)
    if isinstance(result, Failure):
        return replace(case, error=result.cause)
    gap = gap_to(best_diamonds, best_cost, result.diamonds, result.cost)
    return replace(case, measurement=replace(result, gap=gap))


def _measure(job: Job) -> Any:
    """A Measurement, or a Failure: a user's search that goes wrong on one level must not end the others."""
    try:
        return _measure_solver(job) if job.search.is_solver else _measure_route_search(job)
    except SearchError as error:
        return replace(Failure.of(error), cause=str(error))


def _measure_solver(job: Job) -> Measurement:
    frames = None if "budget" in job.search.options else job.settings.solver_frames
    call = solver_call(job.search, job.level, seed=job.seed, threads=1, frames=frames)
    [samples] = sample_in_turns([lambda _: call], 0, min(job.settings.repeats, SLOW_REPEATS), PAUSE)
    return solver_measurement(job.search, samples, by_cpu=True)


def _measure_route_search(job: Job) -> Measurement:
    search, settings = job.search, job.settings
    graph = build_graph(job.level, settings.character, extended=settings.extended)
    if search.name == _REFERENCE.name:
        return route_measurement(search, graph, sample_in_turns([lambda _: search.bind(graph)], 0, 1, 0)[0])
    defaults: dict[str, object] = {"seed": job.seed}
    if search.method.startswith("mcts") and "budget" not in search.options:
        defaults["iterations"] = MCTS_ITERATIONS
    call = search.bind(graph, budget=settings.budget, **defaults)
    [samples] = sample_in_turns([lambda _: call], 1, settings.repeats, PAUSE, SLOW_REPEATS)
    measurement = route_measurement(search, graph, samples, by_cpu=True)

    whole = measurement.seconds.p50
    curve = []
    for budget in (budget for budget in CURVE_BUDGETS if 2 * budget < whole and search.takes("budget")):
        early = search.checked(graph, search.bind(graph, **defaults)(budget=budget))
        curve.append(Answer(min(max(budget, early.stats.seconds), whole), len(early.diamonds), early.cost))
    return replace(measurement, curve=[*curve, Answer(whole, measurement.diamonds or 0, measurement.cost or 0.0)])
