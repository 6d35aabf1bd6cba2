"""What the official game says about a run."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from gfcore.interop.official.journal import Journal
from gfcore.interop.official.processes import OfficialGameError
from gfcore.levels import Level
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, FRAMES_PER_SECOND, Run, score
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS


@dataclass(frozen=True, kw_only=True)
class OfficialResult:
    """`diamonds`, `seconds` and `complete` are the game's own, read from its Results.csv."""

    level: Level = field(repr=False)
    diamonds: int
    seconds: float
    complete: bool
    csv: str = field(repr=False)  # that file, as the game wrote it
    circle: str = field(repr=False)  # the moves that the agent gave the game
    rectangle: str = field(repr=False)
    latencies: tuple[float, ...] = field(repr=False)
    output: str = field(repr=False)  # what the game and the agent printed

    @classmethod
    def parse(cls, table: str, level: Level, journal: Journal, output: str) -> Self:
        try:
            *_, row = csv.DictReader(table.splitlines(), delimiter=";", restval="")
            return cls(
                level=level,
                diamonds=int(row["Collectibles Collected"]),
                seconds=round(float(row["Elapsed Game Time (s)"].replace(",", ".")), 3),
                complete=bool(int(row["Passed Level?"])),
                csv=table,
                circle=journal.circle,
                rectangle=journal.rectangle,
                latencies=tuple(journal.latencies),
                output=output,
            )
        except (KeyError, ValueError, csv.Error) as error:
            raise OfficialGameError(f"cannot read the game's Results.csv: {type(error).__name__}: {error}") from error

    def score(self, completion_bonus: float = COMPLETION_BONUS, diamond_bonus: float = DIAMOND_BONUS) -> float:
        """The game's formula, with a competition's bonuses. Its own Score column always uses 200 and 100."""
        return score(
            diamonds=self.diamonds,
            complete=self.complete,
            seconds=self.seconds,
            time_limit=self.level.time_limit,
            completion_bonus=completion_bonus,
            diamond_bonus=diamond_bonus,
        )

    def simulate(self, **fields: Any) -> Run:
        """Play the same moves in the exact simulator. Without a window, that gives the same result."""
        fields = {"latencies": self.latencies, "max_seconds": max(self.seconds, DEFAULT_MAX_SECONDS), **fields}
        frames = round(self.seconds * FRAMES_PER_SECOND)  # the game may quit before asking for the last, idle, move
        return Run.simulate(self.level, self.circle.ljust(frames, "0"), self.rectangle, **fields)


def finished_table(path: Path) -> str | None:
    """Return the text of Results.csv, once the game has written a whole row under its header."""
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
    return text if text.count("\n") >= 2 else None
