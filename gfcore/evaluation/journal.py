"""The file in which an evaluation keeps each run as it finishes."""

import dataclasses
import json
import os
from typing import Any

from gfcore.core.errors import FileError
from gfcore.core.files import StrPath, as_path, write_atomically
from gfcore.core.formats import FileFormat
from gfcore.evaluation.trials import Outcome

JOURNAL = FileFormat("gfcore-journal", "gfcore journal")
FIELD_TYPES = (int, bool, float, str | None, float, float)


class Journal:
    """JSON lines: a header, then one outcome a line. It only grows, so a crash can spoil no more than its last line."""

    def __init__(self, path: StrPath) -> None:
        self.path = as_path(path)
        self.outcomes: dict[str, Outcome] = {}
        try:
            content = self.path.read_bytes() if self.path.exists() else b""
        except OSError as error:
            raise FileError(f"{path}: cannot read: {error.strerror}") from error
        if content:
            self._read(content.splitlines())
        else:
            write_atomically(path, json.dumps(JOURNAL.header) + "\n")
        if content and not content.endswith(b"\n"):
            self._append("")

    def add(self, key: str, outcome: Outcome) -> None:
        self._append(json.dumps({"key": key, **dataclasses.asdict(outcome)}))

    def _append(self, line: str) -> None:
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(line + "\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise FileError(f"{self.path}: cannot write: {error.strerror}") from error

    def _read(self, lines: list[bytes]) -> None:
        header, *entries = (_parse(line) for line in lines)
        with JOURNAL.reading(f"{self.path} is left alone"):
            JOURNAL.upgrade(header)
        for entry in entries:
            values: list[Any] = [entry.get(field.name) for field in dataclasses.fields(Outcome)]
            if all(map(isinstance, values, FIELD_TYPES)):  # a damaged line's run is played again
                self.outcomes[str(entry.get("key"))] = Outcome(*values)


def _parse(line: bytes) -> dict[str, Any]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}
