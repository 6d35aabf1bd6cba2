"""What is measured of one stage or search, and a profile of one level."""

import dataclasses
import hashlib
import json
import os
import platform
from dataclasses import dataclass, field
from typing import Any

from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, rebuild
from gfcore.drawing.charts import Chart
from gfcore.levels import Character, Level, dumps
from gfcore.profiling.meters import Timing

PROFILE = FileFormat("gfcore-profile", "gfcore profile")


@dataclass(frozen=True)
class Answer:
    """What a search has to show after some seconds."""

    seconds: float
    diamonds: int
    cost: float


@dataclass(frozen=True)
class Measurement:
    """One stage or search. A search adds what the middle one of its repeats found, in order of quality."""

    name: str
    seconds: Timing
    peak_memory: int  # bytes
    counters: dict[str, float]
    stopped: str | None = None
    diamonds: int | None = None
    cost: float | None = None  # a route's cost, or the solver's seconds of play
    gap: float | None = None  # the cost over the best route's, less 1; None if it takes fewer diamonds
    repeatable: bool = True  # every repeat found and counted the same, and none ran out of time
    split: dict[str, float] = field(default_factory=dict)  # the solver's shares of physics, heuristic and bookkeeping
    curve: list[Answer] = field(default_factory=list)  # of the solver, and of any search in a benchmark
    # For comparisons: each repeat's CPU time over `seconds.p50`, and the yardstick's seconds at that moment. Where a
    # time budget ended the repeats, each is scaled to the work in `counters`.
    cpu_multiples: list[float] = field(default_factory=list, repr=False)
    yardsticks: list[float] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Profile:
    """Where one level's planning time goes. `best_cost` is what the gaps refer to; `optimal` says if it is proved."""

    title: str
    digest: str  # of the level and the graph's kind, to tell whether two profiles are of the same work
    machine: str
    best_cost: float
    best_diamonds: int
    optimal: bool
    stages: list[Measurement]
    searches: list[Measurement]
    charts: list[Chart]

    def to_dict(self) -> dict[str, Any]:
        return {**PROFILE.header, **dataclasses.asdict(self)}

    def save(self, path: StrPath) -> None:
        """Write it as JSON."""
        write_atomically(path, json.dumps(self.to_dict(), indent=1) + "\n")

    @staticmethod
    def load(path: StrPath) -> "Profile":
        """Read a profile that any release saved."""
        profile: Profile = PROFILE.load(path, lambda record: rebuild(Profile, record, "profile"))
        return profile


def work_of(counters: dict[str, float]) -> float:
    """How much a search got done, in the unit that best tracks its time."""
    return next((counters[name] for name in ("frames", "iterations", "expanded") if counters.get(name, 0) > 0), 1)


def work_digest(level: Level, character: Character | None, extended: bool) -> str:
    return hashlib.sha256(f"{character or level.track} {extended} {dumps(level)}".encode()).hexdigest()[:16]


def describe_machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
