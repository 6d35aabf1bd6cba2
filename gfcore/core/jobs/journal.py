"""The file in which each job's result is kept as it finishes."""

import dataclasses
import json
import os
from contextlib import suppress
from typing import Any, Generic, TypeVar

from gfcore.core.errors import ArgumentError, FileError
from gfcore.core.files import StrPath, as_path, read_bytes
from gfcore.core.formats import MAX_FILE_BYTES, FileFormat, Record, parse_json, rebuild

Result = TypeVar("Result")

JOURNAL = FileFormat("gfcore-journal", "gfcore journal")


class Journal(Generic[Result]):
    """JSON lines: a header, then a `key` and the fields of a dataclass `kind` on each line.

    It only grows, so a crash can spoil no more than its last line, and several programs can share it.
    """

    def __init__(self, path: StrPath, kind: type[Result]) -> None:
        self.path = as_path(path)
        self.results: dict[str, Result] = {}
        content = read_bytes(path, MAX_FILE_BYTES) if os.path.exists(path) else b""  # noqa: PTH110 (it never raises)
        if content.strip():
            self._read([_parse(line) for line in content.splitlines() if line.strip()], kind)
        self._append([] if content.endswith(b"\n") or not content else [""])

    def add(self, key: str, result: Result) -> None:
        self._append([_line(key, result)])
        self.results[key] = result

    def _read(self, records: list[Record], kind: type[Result]) -> None:
        is_headless = "key" in records[0] and _rebuilt(kind, records[0]) is not None  # an earlier release's fault
        if not is_headless:
            with JOURNAL.reading(f"{self.path} is left alone"):
                JOURNAL.upgrade(records[0])
        for record in records if is_headless else records[1:]:
            if result := _rebuilt(kind, record):  # a damaged line's job is done again
                self.results[str(record.get("key"))] = result

    def _append(self, lines: list[str]) -> None:
        try:
            with self.path.open("ab") as file:
                if not os.fstat(file.fileno()).st_size:  # it is new, or another program that used it has deleted it
                    lines = [json.dumps(JOURNAL.header), *(_line(*item) for item in self.results.items()), *lines]
                file.write("".join(f"{line}\n" for line in lines).encode())
                file.flush()
                with suppress(OSError):  # not every file system can
                    os.fsync(file.fileno())
        except OSError as error:
            raise FileError(f"{self.path}: cannot write: {error.strerror}") from error


def _line(key: str, result: Any) -> str:
    return json.dumps({"key": key, **dataclasses.asdict(result)})


def _parse(line: bytes) -> Record:
    with suppress(ArgumentError):
        if isinstance(record := parse_json(line), dict):
            return record
    return {}


def _rebuilt(kind: type[Result], record: Record) -> Result | None:
    try:
        result: Result = rebuild(kind, record, "entry")
    except (ArgumentError, OverflowError):
        return None
    return result
