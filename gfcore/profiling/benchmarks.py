"""A benchmark's results: their files, their summaries, and the gate against a baseline."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError, warn
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, rebuild
from gfcore.core.intervals import Interval
from gfcore.core.tables import write_csv
from gfcore.profiling.comparison import TOLERANCE, Comparison, Pair, compare, geometric_interval, grouped_interval
from gfcore.profiling.records import Measurement

BENCHMARK = FileFormat("gfcore-benchmark", "gfcore benchmark")
CASE_COLUMNS = ("search", "world", "level", "seed", "best_diamonds", "best_cost")
RESULT_COLUMNS = ("diamonds", "cost", "gap", "stopped", "peak_memory")


@dataclass(frozen=True)
class Case:
    """One search on one level with one seed. It has a `measurement`, in CPU seconds, or else an `error`."""

    search: str
    world: str
    level: int
    seed: int
    digest: str  # of the level and the graph's kind, by which a baseline's case is matched
    best_diamonds: int  # of the best known route; for the solver, of its best run in this benchmark
    best_cost: float
    target: int  # the diamonds that count as solving it: the best route's, or for the solver all
    measurement: Measurement | None
    error: str | None = None


@dataclass(frozen=True)
class Totals:
    """One search over all its cases. Each mean has a 95% interval, from resampling the levels."""

    search: str
    cases: int
    solved: int
    failed: int
    seconds: Interval | None  # the geometric mean
    counters: dict[str, Interval]
    diamonds: Interval | None
    gap: Interval | None  # over the cases that take as many diamonds as the best


@dataclass(frozen=True, repr=False)
class Benchmark:
    """What `benchmark` returns. `skipped` says which levels a search could not be given, and why."""

    machine: str
    settings: dict[str, float]
    cases: list[Case]
    skipped: list[str]
    resumed: int = 0

    @property
    def by_search(self) -> dict[str, list[Case]]:
        """Each search's cases."""
        groups = defaultdict(list)
        for case in self.cases:
            groups[case.search].append(case)
        return dict(groups)

    @property
    def totals(self) -> list[Totals]:
        """A summary of each search."""
        return [_totals(search, cases) for search, cases in self.by_search.items()]

    @property
    def comparisons(self) -> list[Comparison]:
        """Each later search beside the first, paired by level and seed."""
        groups = list(self.by_search.values())
        return [_compare(groups[0], cases, TOLERANCE) for cases in groups[1:]]

    def to_dict(self) -> dict[str, Any]:
        """The content of its JSON file. An interval's bound that is unknown is null."""
        summaries = {"totals": self.totals, "comparisons": self.comparisons}
        return {**BENCHMARK.header, **dataclasses.asdict(self), **_plain(summaries)}

    def save_json(self, path: StrPath) -> None:
        """Write everything, as `load` reads it."""
        write_atomically(path, json.dumps(self.to_dict()) + "\n")

    def save_csv(self, path: StrPath) -> None:
        """Write a row for each case, with its median and least CPU seconds."""
        measured = [case.measurement for case in self.cases if case.measurement]
        counters = list(dict.fromkeys(name for each in measured for name in each.counters))
        columns = [*CASE_COLUMNS, *RESULT_COLUMNS, "repeats", "seconds", "least_seconds", *counters, "error"]
        write_csv(path, columns, ([row.get(column) for column in columns] for row in map(_row, self.cases)))

    @staticmethod
    def load(path: StrPath) -> "Benchmark":
        """Read what `save_json` wrote."""
        result: Benchmark = BENCHMARK.load(path, lambda record: rebuild(Benchmark, record, "benchmark"))
        return result

    def __repr__(self) -> str:
        return f"<Benchmark of {len(self.cases)} cases: {', '.join(self.by_search)}>"


def compare_benchmarks(baseline: Benchmark, current: Benchmark, *, tolerance: float = TOLERANCE) -> list[Comparison]:
    """Set each search beside the baseline's of the same name, or the only one beside the only one.

    Args:
        baseline: The benchmark to hold to.
        current: The new one. Only the cases that both have are compared.
        tolerance: The share by which CPU time may grow.

    Returns:
        A `Comparison` for each search. A gate fails if any has something in `worse`.

    Raises:
        ArgumentError: If the two have no case in common.
    """
    if not isinstance(baseline, Benchmark) or not isinstance(current, Benchmark):
        raise ArgumentError("expected two Benchmarks; Benchmark.load reads one from a file")
    tolerance = real_number("tolerance", tolerance, 0)
    old, new = baseline.by_search, current.by_search
    if len(old) == len(new) == 1:
        old = dict(zip(new, old.values(), strict=True))
    shared = [name for name in new if {*map(_identity, new[name])} & {*map(_identity, old.get(name, []))}]
    if not shared:
        raise ArgumentError("the baseline has none of these searches on these levels and seeds")
    if alone := [name for name in old | new if name not in shared]:
        warn(f"not in both benchmarks, so not compared: {', '.join(alone)}")
    if baseline.machine != current.machine:
        warn(f"the baseline's times are from another machine: {baseline.machine}")
    if changed := [name for name, value in current.settings.items() if baseline.settings.get(name) != value]:
        warn(f"the baseline had other settings of {', '.join(changed)}")
    return [_compare(old[name], new[name], tolerance) for name in shared]


def _identity(case: Case) -> Hashable:
    return case.digest, case.seed


def _compare(old: list[Case], new: list[Case], tolerance: float) -> Comparison:
    before = {_identity(case): case.measurement for case in old}
    shared = [(case.digest, before[_identity(case)], case.measurement) for case in new if _identity(case) in before]
    pairs = [Pair(digest, first, second) for digest, first, second in shared if first and second]
    comparison = compare(new[0].search, old[0].search, pairs, tolerance)
    newly_fails = any(first and not second for _, first, second in shared)
    return replace(comparison, worse=[*comparison.worse, "failures"]) if newly_fails else comparison


def _totals(search: str, cases: list[Case]) -> Totals:
    measured = [(case, case.measurement) for case in cases if case.measurement]

    def values(pick: Callable[[Measurement], float | None]) -> Iterable[tuple[Hashable, float]]:
        return [(case.digest, value) for case, each in measured if (value := pick(each)) is not None]

    def counted(name: str) -> Interval | None:
        return grouped_interval(values(lambda each: each.counters.get(name)))

    names = dict.fromkeys(name for _, each in measured for name, count in each.counters.items() if count)
    return Totals(
        search=search,
        cases=len(cases),
        solved=sum((each.diamonds or 0) >= case.target for case, each in measured),
        failed=len(cases) - len(measured),
        seconds=geometric_interval(values(lambda each: each.seconds.p50)),
        counters={name: interval for name in names if (interval := counted(name))},
        diamonds=grouped_interval(values(lambda each: each.diamonds)),
        gap=grouped_interval(values(lambda each: each.gap)),
    )


def _row(case: Case) -> dict[str, Any]:
    row = {name: getattr(case, name) for name in (*CASE_COLUMNS, "error")}
    if each := case.measurement:
        row |= {name: getattr(each, name) for name in RESULT_COLUMNS} | each.counters
        row |= {"repeats": each.seconds.repeats, "seconds": each.seconds.p50, "least_seconds": each.seconds.least}
    return row


def _plain(value: Any) -> Any:
    if isinstance(value, Interval):
        return {name: bound if abs(bound) < float("inf") else None for name, bound in value._asdict().items()}
    if isinstance(value, Totals | Comparison | dict):
        return {key: _plain(item) for key, item in (value if isinstance(value, dict) else vars(value)).items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
