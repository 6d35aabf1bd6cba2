"""The runs found so far."""

from dataclasses import dataclass, replace

MOST_LINES = 12


@dataclass(frozen=True)
class Solution:
    """Move codes from the problem's start, and what the exact simulator made of them."""

    circle: bytes
    rectangle: bytes
    diamonds: int
    family: tuple[int, int] = (0, 0)  # names the first search that it descends from
    polish: int = 0  # searches that have tried to improve its family

    @property
    def frames(self) -> int:
        return len(self.circle)

    @property
    def rank(self) -> tuple[int, int]:
        """Lower is better."""
        return -self.diamonds, self.frames

    def continued(self, circle: bytes, rectangle: bytes, diamonds: int) -> "Solution":
        return replace(self, circle=self.circle + circle, rectangle=self.rectangle + rectangle, diamonds=diamonds)


class ElitePool:
    """The best line of each family. Several are kept, since a rough line on a better way is slower at first."""

    def __init__(self, first: Solution) -> None:
        self._lines = {first.family: first}
        self.best = first
        self.changes = 0

    @property
    def lines(self) -> list[Solution]:
        """Those with the most diamonds."""
        return [line for line in self._lines.values() if line.diamonds == self.best.diamonds]

    def add(self, line: Solution) -> None:
        if known := self._lines.get(line.family):
            better = min(known, line, key=lambda either: either.rank)
            line = replace(better, polish=max(known.polish, line.polish))
            if (line.rank, line.polish) == (known.rank, known.polish):
                return
        self._lines[line.family] = line
        self.changes += 1
        if line.rank < self.best.rank:
            self.best = line
        if len(self._lines) > MOST_LINES:
            del self._lines[max(self._lines.values(), key=lambda either: either.rank).family]

    def merge(self, other: "ElitePool") -> None:
        for line in other.lines:
            self.add(line)
