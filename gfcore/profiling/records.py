"""A profile, its JSON file, and how two of them differ."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any

from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, rebuild
from gfcore.drawing.charts import Chart
from gfcore.profiling.meters import Timing

PROFILE = FileFormat("gfcore-profile", "gfcore profile")
LEAST_CHANGE = 1.05  # two processes differ by about this much for no reason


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
        return PROFILE.load(path, lambda record: rebuild(Profile, record, "profile"))


@dataclass(frozen=True)
class Change:
    """A stage or search in two profiles. `before` or `after` is None if only the other profile has it."""

    name: str
    before: Measurement | None
    after: Measurement | None
    ratio: float | None  # of the median times, after over before
    verdict: str  # "faster", "slower", "same", "added" or "removed"


def compare_profiles(before: Profile, after: Profile) -> list[Change]:
    """A time counts as changed if its median moved by 5% and the ranges from p10 to p90 do not overlap."""
    if not isinstance(before, Profile) or not isinstance(after, Profile):
        raise ArgumentError("expected two Profiles; Profile.load reads one from a file")
    old, new = ({row.name: row for row in (*each.stages, *each.searches)} for each in (before, after))
    return [_change(name, old.get(name), new.get(name)) for name in old | new]


def _change(name: str, before: Measurement | None, after: Measurement | None) -> Change:
    if before is None or after is None:
        return Change(name, before, after, None, "added" if after else "removed")
    old, new = before.seconds, after.seconds
    slower = new.p10 > old.p90 and new.p50 > old.p50 * LEAST_CHANGE
    faster = old.p10 > new.p90 and old.p50 > new.p50 * LEAST_CHANGE
    verdict = "slower" if slower else "faster" if faster else "same"
    return Change(name, before, after, new.p50 / old.p50 if old.p50 else None, verdict)
