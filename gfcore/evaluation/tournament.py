"""Plays agents x levels x seeds."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from gfcore.agents import AgentLike
from gfcore.agents.conditions import Conditions, Lag
from gfcore.agents.registry import agent_name, can_play, find_agent
from gfcore.core.checks import thread_count, whole_number
from gfcore.core.errors import ArgumentError, UnsupportedLevelError
from gfcore.core.files import StrPath
from gfcore.evaluation.journal import Journal
from gfcore.evaluation.results import Evaluation, RunResult, Skipped
from gfcore.evaluation.terms import Scope, Terms, terms_of_level
from gfcore.evaluation.trials import Outcome, Trial
from gfcore.evaluation.workers import run_locally, run_on_cluster
from gfcore.levels import Level, load, require_level
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, score
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

Agents = AgentLike | Iterable[AgentLike] | Mapping[str, AgentLike]
Worlds = StrPath | Iterable[StrPath] | Mapping[str, StrPath | Mapping[int, Level]] | Mapping[int, Level]

MAX_SEEDS = 100_000


def evaluate(
    agents: Agents,
    worlds: Worlds,
    *,
    levels: Iterable[int] | None = None,
    seeds: int | Iterable[int] = 10,
    noise: float = 0.0,
    lag: Lag = 1,
    nudges: float = 0.0,
    engine: str = "exact",
    max_seconds: float = DEFAULT_MAX_SECONDS,
    completion_bonus: float = COMPLETION_BONUS,
    diamond_bonus: float = DIAMOND_BONUS,
    time_limit: int | None = None,
    terms: Mapping[Scope, Terms] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    journal: StrPath | None = None,
    progress: Callable[[], object] | None = None,
) -> Evaluation:
    """Play every agent on every level with every seed, and score the runs.

    Args:
        agents: One agent, a list, or a mapping from the names to show.
        worlds: The same for worlds. Each is a path, a bundled name or a mapping of levels; a file goes by its stem.
        levels: The numbers of the levels to play in each world. By default, all.
        seeds: The seeds, or how many to count from 0.
        noise: As in `play`, and so are `lag`, `nudges`, `engine` and `max_seconds`.
        completion_bonus: The score for finishing, which is multiplied by the share of the time that is left.
        diamond_bonus: The score for each diamond.
        time_limit: Seconds, in place of every level's own limit.
        terms: Other bonuses and time limits, for a `world` or a `(world, level)`.
        workers: The processes among which to share the runs. By default, one for each core.
        scheduler: The address of a Dask scheduler to send the runs to instead.
        journal: A file to which each run is added as it finishes. Those already there are not played again.
        progress: Called once for each run.

    Returns:
        Every run, and their averages for each level and each world.

    Raises:
        ArgumentError: If an argument is wrong, or no agent can play any of the levels.
        WorkerError: If the workers cannot be started or reached.

    Example:
        >>> evaluate(["thesis", "kim"], "rectangle", levels=[1], seeds=2).totals[0].completed
        2
    """
    conditions = Conditions(noise=noise, lag=lag, nudges=nudges, engine=engine, max_seconds=max_seconds)
    defaults = Terms(completion_bonus, diamond_bonus, time_limit)
    tournament = Tournament(agents, worlds, levels, seeds, conditions, defaults, terms or {})
    return tournament.play(workers, scheduler, journal, progress)


class Tournament:
    """The checked list of trials to play, and the terms by which to score them."""

    def __init__(
        self,
        agents: Agents,
        worlds: Worlds,
        levels: Iterable[int] | None,
        seeds: int | Iterable[int],
        conditions: Conditions,
        defaults: Terms,
        terms: Mapping[Scope, Terms],
    ) -> None:
        named_worlds, seed_list = name_worlds(worlds), _seed_list(seeds)
        _check_scopes(terms, named_worlds)
        self._conditions, self._terms = conditions, terms
        self._defaults = Terms(COMPLETION_BONUS, DIAMOND_BONUS).overridden(defaults)
        self.trials: list[Trial] = []
        self.skipped: list[Skipped] = []
        chosen = _choose_levels(named_worlds, levels)
        for name, agent in _name_agents(agents).items():
            for world, number, level in chosen:
                if reason := _reason_to_skip(agent, level):
                    self.skipped.append(Skipped(name, world, number, reason))
                    continue
                limit = terms_of_level(self._defaults, terms, world, number).time_limit or level.time_limit
                timed = dataclasses.replace(level, time_limit=limit)
                self.trials += [Trial(name, agent, world, number, timed, seed, conditions) for seed in seed_list]
        if not self.trials:
            raise ArgumentError("nothing to play" + "".join(f": {level.reason}" for level in self.skipped[:1]))

    def play(
        self, workers: int | None, scheduler: str | None, journal: StrPath | None, progress: Callable[[], object] | None
    ) -> Evaluation:
        processes = thread_count(None) if workers is None else whole_number("workers", workers, 1, 256)
        advance = progress or (lambda: None)
        record = None if journal is None else Journal(journal)
        outcomes = dict(record.outcomes) if record else {}
        pending = [trial for trial in self.trials if trial.key not in outcomes]
        resumed = len(self.trials) - len(pending)
        for _ in range(resumed):
            advance()
        finished = run_on_cluster(pending, scheduler) if scheduler and pending else run_locally(pending, processes)
        with contextlib.closing(finished):
            for trial, outcome in finished:
                outcomes[trial.key] = outcome
                if record:
                    record.add(trial.key, outcome)
                advance()
        runs = tuple(self._scored(trial, outcomes[trial.key]) for trial in self.trials)
        return Evaluation(runs, tuple(self.skipped), self._conditions, resumed)

    def _scored(self, trial: Trial, outcome: Outcome) -> RunResult:
        terms = dataclasses.asdict(terms_of_level(self._defaults, self._terms, trial.world, trial.number))
        terms["time_limit"] = trial.level.time_limit
        earned = score(diamonds=outcome.diamonds, complete=outcome.complete, seconds=outcome.seconds, **terms)
        return RunResult(
            agent=trial.name,
            world=trial.world,
            level=trial.number,
            seed=trial.seed,
            diamonds_available=len(trial.level.diamonds),
            score=earned if outcome.error is None else 0.0,
            **terms,
            **dataclasses.asdict(outcome),
        )


def world_name(source: StrPath) -> str:
    return Path(source).stem


def name_worlds(worlds: Any) -> dict[str, Mapping[int, Level]]:
    if isinstance(worlds, Mapping) and all(isinstance(key, int) for key in worlds):
        return {world_name(getattr(worlds, "name", "world")): worlds}
    if isinstance(worlds, Mapping):
        return {str(name): world if isinstance(world, Mapping) else load(world) for name, world in worlds.items()}
    listed = worlds if isinstance(worlds, Iterable) and not isinstance(worlds, str | os.PathLike) else [worlds]
    loaded = [source if isinstance(source, Mapping) else load(source) for source in listed]
    return _distinct("worlds", [(world_name(getattr(world, "name", "world")), world) for world in loaded])


def _name_agents(agents: Any) -> dict[str, AgentLike]:
    if isinstance(agents, Mapping):
        return {str(name): agent for name, agent in agents.items()}
    listed = agents if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    return _distinct("agents", [(agent_name(agent), agent) for agent in listed])


def _distinct(kind: str, named: list[tuple[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in named]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ArgumentError(f"two {kind} are both called {repeated[0]!r}")
    return dict(named)


def _choose_levels(
    worlds: Mapping[str, Mapping[int, Level]], levels: Iterable[int] | None
) -> list[tuple[str, int, Level]]:
    wanted = None if levels is None else _whole_numbers("level", levels)
    chosen = []
    for name, world in worlds.items():
        for number in world if wanted is None else wanted:
            if number not in world:
                raise ArgumentError(f"{name} has no level {number}")
            chosen.append((name, number, require_level(world[number])))
    return chosen


def _seed_list(seeds: int | Iterable[int]) -> list[int]:
    listed = seeds if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1, MAX_SEEDS))
    return _whole_numbers("seed", listed)


def _whole_numbers(name: str, values: Iterable[int]) -> list[int]:
    if not isinstance(values, Iterable):
        raise ArgumentError(f"{name}s must be a list of whole numbers, not {values!r}")
    return list(dict.fromkeys(whole_number(name, value) for value in values))


def _check_scopes(terms: Mapping[Scope, Terms], worlds: Mapping[str, Mapping[int, Level]]) -> None:
    """Refuse terms that would silently apply to nothing."""
    if not isinstance(terms, Mapping) or not all(isinstance(value, Terms) for value in terms.values()):
        raise ArgumentError("terms must map a world's name, or (name, level), to Terms")
    known = {*worlds, *((name, number) for name, world in worlds.items() for number in world)}
    if unknown := [scope for scope in terms if scope not in known]:
        raise ArgumentError(f"terms are given for {unknown[0]!r}, which is not in {', '.join(worlds)}")


def _reason_to_skip(agent: AgentLike, level: Level) -> str | None:
    try:
        level.require_static()
    except UnsupportedLevelError as error:
        return str(error)
    if not (level.has_circle or level.has_rectangle):
        return "the level has no character"
    return None if can_play(find_agent(agent), level) else "the agent does not play the level's track"
