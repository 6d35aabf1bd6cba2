"""Collects what the benchmarks measure, and prints each figure beside its peers from the same run."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from pytest_benchmark.fixture import BenchmarkFixture


@dataclass(frozen=True)
class Row:
    name: str
    target: str
    seconds: float | None = None
    text: str = ""
    peer: bool = False


GROUPS: dict[str, list[Row]] = defaultdict(list)


@pytest.fixture
def record(benchmark: BenchmarkFixture) -> Callable[..., float]:
    """File the median that `benchmark` just took, divided by `per`. It is set against the group's fastest peer."""

    def add(group: str, name: str, *, per: float = 1, peer: bool = False, target: str = "") -> float:
        seconds: float = benchmark.stats.stats.median / per
        GROUPS[group].append(Row(name, target, seconds, peer=peer))
        return seconds

    return add


@pytest.fixture
def note() -> Callable[..., None]:
    """File a figure that is not a median time: a size, a depth, a percentile."""

    def add(group: str, name: str, text: str, *, target: str = "") -> None:
        GROUPS[group].append(Row(name, target, text=text))

    return add


def duration(seconds: float) -> str:
    unit, scale = next((it for it in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * it[1] >= 1), ("ns", 1e9))
    return f"{seconds * scale:.3g} {unit}"


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for group, rows in GROUPS.items():
        terminalreporter.section(group, "-")
        fastest_peer = min((row.seconds for row in rows if row.peer and row.seconds), default=None)
        for row in rows:
            figure = row.text if row.seconds is None else duration(row.seconds)
            ratio = "peer" if row.peer else f"{fastest_peer / row.seconds:.1f}x" if fastest_peer and row.seconds else ""
            target = f"target: {row.target}" if row.target else ""
            terminalreporter.write_line(f"{row.name:<48}{figure:>14}{ratio:>10}   {target}".rstrip())
