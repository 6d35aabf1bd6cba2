"""An evaluation's runs, their averages, and their files."""

import dataclasses
import itertools
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, Self, get_args

from gfcore.agents.conditions import Conditions
from gfcore.core.checks import one_of
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, Record, rebuild
from gfcore.core.intervals import Interval, mean_interval, total_interval
from gfcore.core.tables import write_csv

EVALUATION = FileFormat("gfcore-evaluation", "gfcore evaluation")

Resampled = Literal["seeds", "levels"]


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """One agent's run on one level with one seed. Latencies are in seconds."""

    agent: str
    world: str
    level: int
    seed: int
    complete: bool
    diamonds: int
    diamonds_available: int
    seconds: float
    time_limit: int | None
    completion_bonus: float
    diamond_bonus: float
    score: float
    latency_p99: float
    latency_max: float
    error: str | None
    traceback: str = dataclasses.field(default="", repr=False, compare=False)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A row of the papers' tables: means over a level's seeds, or with `level` None their sums over a world."""

    agent: str
    world: str
    level: int | None
    runs: int
    completed: int
    diamonds: float
    diamonds_available: int
    seconds: float
    time_limit: int | None
    score: float
    worst_score: float
    errors: int


@dataclass(frozen=True)
class Skipped:
    """A level that an agent did not play."""

    agent: str
    world: str
    level: int
    reason: str


@dataclass(frozen=True)
class Difference:
    """By how much `agent` outscores `other` on a world, over the levels and seeds that both played."""

    agent: str
    other: str
    world: str
    score: Interval


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Every run, in the order agent, world, level, seed. `resumed` of them came from the journal."""

    runs: tuple[RunResult, ...]
    skipped: tuple[Skipped, ...]
    conditions: Conditions
    resumed: int = 0

    @property
    def levels(self) -> list[Summary]:
        """A summary for each agent on each level."""
        groups = defaultdict(list)
        for run in self.runs:
            groups[run.agent, run.world, run.level].append(run)
        return [_summarise_level(runs) for runs in groups.values()]

    @property
    def totals(self) -> list[Summary]:
        """A summary for each agent on each world."""
        groups = defaultdict(list)
        for row in self.levels:
            groups[row.agent, row.world].append(row)
        return [_summarise_world(rows) for rows in groups.values()]

    def intervals(self, over: Resampled = "seeds", confidence: float = 0.95) -> dict[tuple[str, str], Interval]:
        """The total score of each `(agent, world)`, with a bootstrap interval.

        `over` "seeds" says what other seeds would give on these levels, and "levels" what as many similar levels would.
        """
        return {
            entry: _interval({level: [*seeds.values()] for level, seeds in levels.items()}, over, confidence)
            for entry, levels in self._scores().items()
        }

    def differences(self, over: Resampled = "seeds", confidence: float = 0.95) -> list[Difference]:
        """Each pair of agents on each world. Runs are paired by level and seed, so what they share cancels out."""
        found = []
        for ((agent, world), ours), ((other, same), theirs) in itertools.combinations(self._scores().items(), 2):
            gaps = {
                level: [ours[level][seed] - theirs[level][seed] for seed in ours[level]]
                for level in ours
                if world == same and level in theirs and ours[level].keys() == theirs[level].keys()
            }
            if gaps:
                found.append(Difference(agent, other, world, _interval(gaps, over, confidence)))
        return found

    def _scores(self) -> dict[tuple[str, str], dict[int, dict[int, float]]]:
        scores: dict[tuple[str, str], dict[int, dict[int, float]]] = {}
        for run in self.runs:
            scores.setdefault((run.agent, run.world), {}).setdefault(run.level, {})[run.seed] = run.score
        return scores

    def to_dict(self) -> dict[str, Any]:
        lists = {name: _plain(getattr(self, name)) for name in ("totals", "levels", "runs", "skipped")}
        by_seed, by_level = self.intervals("seeds"), self.intervals("levels")
        for total in lists["totals"]:
            entry = total["agent"], total["world"]
            total |= _bounds({"seeds": by_seed[entry], "levels": by_level[entry]})
        lists["differences"] = [
            vars(one) | {"score": one.score.estimate} | _bounds({"seeds": one.score, "levels": other.score})
            for one, other in zip(self.differences("seeds"), self.differences("levels"), strict=True)
        ]
        conditions = dataclasses.asdict(self.conditions)
        return {**EVALUATION.header, "conditions": conditions, "resumed": self.resumed, **lists}

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a file that `save_json` wrote."""
        return EVALUATION.load(path, cls._from_record)

    @classmethod
    def _from_record(cls, record: Record) -> Self:
        known = {field.name for field in dataclasses.fields(Conditions)}
        return cls(
            runs=rebuild(tuple[RunResult, ...], record["runs"], "runs"),
            skipped=rebuild(tuple[Skipped, ...], record["skipped"], "skipped"),
            conditions=Conditions(**{name: value for name, value in record["conditions"].items() if name in known}),
            resumed=rebuild(int, record["resumed"], "resumed"),
        )

    def save_json(self, path: StrPath) -> None:
        write_atomically(path, json.dumps(self.to_dict(), indent=1) + "\n")

    def save_csv(self, path: StrPath) -> None:
        """Write a row for each run. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
        columns = [field.name for field in dataclasses.fields(RunResult) if field.repr]
        write_csv(path, columns, ([getattr(run, name) for name in columns] for run in self.runs))

    def __repr__(self) -> str:
        scores = ", ".join(f"{total.agent} {total.score:.0f} on {total.world}" for total in self.totals)
        return f"<Evaluation of {len(self.runs)} runs: {scores}>"


def _summarise_level(runs: list[RunResult]) -> Summary:
    first = runs[0]
    return Summary(
        agent=first.agent,
        world=first.world,
        level=first.level,
        runs=len(runs),
        completed=sum(run.complete for run in runs),
        diamonds=fmean(run.diamonds for run in runs),
        diamonds_available=first.diamonds_available,
        seconds=fmean(run.seconds for run in runs),
        time_limit=first.time_limit,
        score=fmean(run.score for run in runs),
        worst_score=min(run.score for run in runs),
        errors=sum(run.error is not None for run in runs),
    )


def _summarise_world(rows: list[Summary]) -> Summary:
    added = ("runs", "completed", "diamonds", "diamonds_available", "seconds", "score", "worst_score", "errors")
    sums: dict[str, Any] = {name: sum(getattr(row, name) for row in rows) for name in added}
    return dataclasses.replace(rows[0], level=None, time_limit=None, **sums)


def _plain(rows: Iterable[Any]) -> list[dict[str, Any]]:
    return [dataclasses.asdict(row) for row in rows]


def _interval(scores: Mapping[int, Sequence[float]], over: Resampled, confidence: float) -> Interval:
    """Of the sum over the levels of the mean over the seeds."""
    if one_of("over", over, get_args(Resampled)) == "seeds":
        return total_interval(list(scores.values()), confidence=confidence)
    return mean_interval([len(scores) * fmean(level) for level in scores.values()], confidence=confidence)


def _bounds(intervals: Mapping[str, Interval]) -> dict[str, list[float] | None]:
    """JSON has no infinity."""
    return {f"over_{over}": [low, high] if high < math.inf else None for over, (_, low, high) in intervals.items()}
