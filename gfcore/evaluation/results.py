"""An evaluation's runs, their averages, and their files."""

import csv
import dataclasses
import io
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

from gfcore.agents.conditions import Conditions
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, Record, rebuild

EVALUATION = FileFormat("gfcore-evaluation", "gfcore evaluation")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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

    def to_dict(self) -> dict[str, Any]:
        lists = {name: _plain(getattr(self, name)) for name in ("totals", "levels", "runs", "skipped")}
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
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(field.name for field in dataclasses.fields(RunResult))
        writer.writerows(map(_as_cell, dataclasses.astuple(run)) for run in self.runs)
        write_atomically(path, text.getvalue().encode(errors="backslashreplace"))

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


def _as_cell(value: object) -> object:
    is_formula = isinstance(value, str) and (value.startswith(FORMULA_STARTS) or value.lstrip().startswith("="))
    return f"'{value}" if is_formula else value
