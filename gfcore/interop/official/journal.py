"""The file in which the agent's process says what it is doing, so that a hang or a crash can be explained."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self, TextIO

Event = Literal["setup", "act", "answer", "error"]


def note(journal: TextIO, event: Event, *details: str | float) -> None:
    """Append one event: "setup" or "act" as the agent is called, then "answer" or "error"."""
    print(json.dumps([event, *details]), file=journal, flush=True)


@dataclass
class Journal:
    """What the agent did in one level."""

    circle: str = ""
    rectangle: str = ""
    latencies: list[float] = field(default_factory=list)
    busy_in: str | None = None  # the agent's method that has not returned
    error: str | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        journal = cls()
        *lines, _unfinished = path.read_text("utf-8").split("\n")
        for event, *details in map(json.loads, lines):
            if event == "error":
                [journal.error] = details
            elif event == "answer" and journal.busy_in == "act":
                (circle, rectangle), seconds = details
                journal.circle += circle
                journal.rectangle += rectangle
                journal.latencies.append(seconds)
            journal.busy_in = event if event in ("setup", "act") else None
        return journal
