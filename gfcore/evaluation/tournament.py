"""Plays agents x levels x seeds."""

import dataclasses
import pickle
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass

from gfcore.agents.conditions import Conditions, Lag
from gfcore.core.checks import MAX_THREADS, real_number, whole_number
from gfcore.core.errors import ArgumentError, UnsupportedLevelError, warn
from gfcore.core.files import StrPath, make_folder
from gfcore.core.jobs import run_jobs
from gfcore.evaluation.entrants import Entrant, enter
from gfcore.evaluation.results import Evaluation, RunResult, Skipped
from gfcore.evaluation.selection import Agents, Worlds, choose_levels, name_agents, name_worlds, seed_list
from gfcore.evaluation.terms import Scope, Terms, match_scopes, terms_of_level
from gfcore.evaluation.trials import Outcome, Trial, run_trial
from gfcore.levels import Level
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, score
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS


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
    speed_noise: float = 0.0,
    slip: float = 0.0,
    realtime: bool = False,
    completion_bonus: float = COMPLETION_BONUS,
    diamond_bonus: float = DIAMOND_BONUS,
    time_limit: int | None = None,
    terms: Mapping[Scope, Terms] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    journal: StrPath | None = None,
    keep_failed: StrPath | None = None,
    progress: Callable[[], object] | None = None,
) -> Evaluation:
    """Play every agent on every level with every seed, and score the runs.

    Args:
        agents: One agent, a list, or a mapping from the names to show.
        worlds: The same for worlds. Each is a path, a bundled name or a mapping of levels; a file goes by its stem.
        levels: The numbers of the levels to play in each world. By default, all.
        seeds: The seeds, or how many to count from 0.
        noise: As in `play`, and so are `lag`, `nudges`, `engine`, `max_seconds`, `speed_noise`, `slip` and
            `realtime`.
        completion_bonus: The score for finishing, which is multiplied by the share of the time that is left.
        diamond_bonus: The score for each diamond.
        time_limit: Seconds, in place of every level's own limit.
        terms: Other bonuses and time limits, for a `world` or a `(world, level)`.
        workers: The processes among which to share the runs. By default, one for each core. With 0 they are played
            in this process, where a debugger works and a crash is fatal.
        scheduler: The address of a Dask scheduler to send the runs to instead.
        timeout: The seconds, on the clock, that one run may take.
        journal: A file to which each run is added as it finishes. Those already there are not played again.
        keep_failed: A folder in which to save each failed run and its traceback.
        progress: Called once for each run.

    Returns:
        Every run, and their averages for each level and each world. A run whose agent raises, crashes, exits or times
        out scores 0, and has the cause as its `error`.

    Raises:
        ArgumentError: If an argument is wrong, or no agent can play any of the levels.
        WorkerError: If the workers cannot be started or reached.

    Example:
        >>> evaluate(["thesis", "kim"], "rectangle", levels=[1], seeds=2).totals[0].completed
        2
    """
    conditions = Conditions(
        noise=noise,
        lag=lag,
        nudges=nudges,
        engine=engine,
        max_seconds=max_seconds,
        speed_noise=speed_noise,
        slip=slip,
        realtime=realtime,
    )
    defaults = Terms(completion_bonus, diamond_bonus, time_limit)
    venue = Venue(workers, scheduler, timeout)
    tournament = Tournament(agents, worlds, levels, seeds, conditions, defaults, terms or {}, venue)
    return tournament.play(journal, keep_failed, progress)


@dataclass(frozen=True)
class Venue:
    """Where runs are played, and for how long each may go on. `evaluate` documents the fields."""

    workers: int | None = None
    scheduler: str | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.workers is not None:
            whole_number("workers", self.workers, 0, MAX_THREADS)
        if self.timeout is not None:
            real_number("timeout", self.timeout, 0.001)
        if self.scheduler and self.workers is not None:
            warn("workers is not used with a scheduler: the cluster's own workers play the runs")

    def plays_here(self, name: str, entrant: Entrant) -> bool:
        """Whether to play an agent in this process: ours, which need no guard, or one that cannot leave it."""
        may_stay = not (self.scheduler or self.timeout)
        if entrant.can_travel:
            return may_stay and (self.workers == 0 or (self.workers == 1 and entrant.is_built_in))
        if may_stay and self.workers in (0, 1):
            return True
        try:
            pickle.dumps(entrant.agent)  # it may be only a script's globals that cannot be sent
        except Exception as error:
            problem = f": {error}"
        else:
            problem = "" if may_stay else ": its class uses a global that does not pickle"
        if problem:
            raise ArgumentError(f"agent {name} cannot be sent to other processes, so use workers=1 alone{problem}")
        warn(f"agent {name} uses a global that cannot be sent to other processes, so it plays in this one")
        return True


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
        venue: Venue,
    ) -> None:
        named_worlds, all_seeds = name_worlds(worlds), seed_list(seeds)
        self._conditions, self._terms, self._venue = conditions, match_scopes(terms, named_worlds), venue
        self._defaults = Terms(COMPLETION_BONUS, DIAMOND_BONUS).overridden(defaults)
        self.trials: list[Trial] = []
        self.skipped: list[Skipped] = []
        self._staying: set[str] = set()  # the agents that play in this process
        chosen = choose_levels(named_worlds, levels)
        for name, agent in name_agents(agents).items():
            entrant = enter(agent, isolated=venue.workers != 0, timeout=venue.timeout)
            if venue.plays_here(name, entrant):
                self._staying.add(name)
            for world, number, level in chosen:
                if reason := _reason_to_skip(entrant, level, conditions):
                    self.skipped.append(Skipped(name, world, number, reason))
                    continue
                limit = terms_of_level(self._defaults, self._terms, world, number).time_limit or level.time_limit
                timed = dataclasses.replace(level, time_limit=limit)
                self.trials += [Trial(name, entrant, world, number, timed, seed, conditions) for seed in all_seeds]
        _require_something(self.trials, self.skipped)

    def play(
        self, journal: StrPath | None, keep_failed: StrPath | None, progress: Callable[[], object] | None
    ) -> Evaluation:
        folder = None if keep_failed is None else make_folder(keep_failed)
        outcomes, resumed = self._outcomes(journal, progress)
        runs, skipped = [], dict.fromkeys(self.skipped)
        for trial in self.trials:
            outcome = outcomes[trial.key]
            if reason := trial.refusal(outcome):
                skipped[Skipped(trial.name, trial.world, trial.number, reason)] = None
                continue
            runs.append(self._scored(trial, outcome))
            if folder and outcome.error is not None:
                trial.keep(outcome, folder)
        _require_something(runs, list(skipped))
        return Evaluation(tuple(runs), tuple(skipped), self._conditions, resumed)

    def _outcomes(
        self, journal: StrPath | None, progress: Callable[[], object] | None
    ) -> tuple[dict[str, Outcome], int]:
        """Each trial's outcome by its key, and how many came from the journal."""
        outcomes = {trial.key: Outcome.of(trial.entrant.failure) for trial in self.trials if trial.entrant.failure}
        resumed, unplayable = 0, len(outcomes)
        for stays, venue in ((False, self._venue), (True, Venue(workers=0))):
            trials = {t.key: t for t in self.trials if (t.name in self._staying) == stays and not t.entrant.failure}
            finished = run_jobs(
                run_trial,
                trials,
                Outcome,
                **vars(venue),
                journal=journal if trials else None,
                former_keys={key: former for key, trial in trials.items() if journal and (former := trial.former_key)},
                progress=progress,
            )
            outcomes |= {key: Outcome.of(result) for key, result in finished.results.items()}
            resumed += finished.resumed
        if progress:
            for _ in range(unplayable):
                progress()
        return outcomes, resumed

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
            **{name: value for name, value in vars(outcome).items() if name != "failed_run"},
        )


def _require_something(played: Sized, skipped: list[Skipped]) -> None:
    if not played:
        raise ArgumentError("nothing to play" + "".join(f": {level.reason}" for level in skipped[:1]))


def _reason_to_skip(entrant: Entrant, level: Level, conditions: Conditions) -> str | None:
    try:
        (level.require_playable if conditions.engine == "exact" else level.require_static)()
    except UnsupportedLevelError as error:
        return str(error)
    if not (level.has_circle or level.has_rectangle):
        return "the level has no character"
    return None if entrant.plays(level) else "the agent does not play the level's track"
