"""The one reader for gfcore's own versioned files, whichever release wrote them."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError, FileError, GfcoreError
from gfcore.core.files import StrPath, as_path, read_bytes

Record = dict[str, Any]
Migration = Callable[[Record], Record]
Loaded = TypeVar("Loaded")

MAX_FILE_BYTES = 2**30

# What a missing key or a value of the wrong kind raises, on its way into a constructor.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


def parse_json(content: bytes | str) -> object:
    """Parse JSON in any Unicode encoding, with or without a byte order mark."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ArgumentError(f"not valid JSON: {error}") from error


@dataclass(frozen=True)
class FileFormat:
    """A kind of file, and how to bring each older version of it up to date.

    `mark` is the value of its "format" key, and `noun` names it in messages. `migrations[0]` turns a record of version
    1 into one of version 2, and so on, so a format changes by gaining a migration. A new key that has a default needs
    none, because readers ignore the keys that they do not know.

    >>> RUN = FileFormat("gfcore-run", "gfcore run")
    >>> record = {**RUN.header, "circle": "0110"}
    >>> RUN.upgrade(record)["circle"]
    '0110'
    """

    mark: str
    noun: str
    migrations: tuple[Migration, ...] = ()

    @property
    def version(self) -> int:
        """The version that this release writes."""
        return len(self.migrations) + 1

    @property
    def header(self) -> Record:
        """The keys with which a record begins."""
        return {"format": self.mark, "version": self.version}

    def upgrade(self, data: object) -> Record:
        """Return a record of any version as one of the present version. Anything else raises an ArgumentError."""
        if not isinstance(data, Mapping) or data.get("format") != self.mark:
            raise ArgumentError(f"not a {self.noun}")
        version = whole_number("version", data.get("version"), 1)
        if version > self.version:
            raise ArgumentError(f"format version {version} is newer than this release, which reads {self.version}")
        record = dict(data)
        for migrate in self.migrations[version - 1 :]:
            record = migrate(record)
        return record | self.header

    def load(
        self, path: StrPath, build: Callable[[Record], Loaded], decode: Callable[[bytes], object] = parse_json
    ) -> Loaded:
        """Read a file, `decode` it, bring it up to date, and `build` an object from it. Any fault is a FileError."""
        content = read_bytes(as_path(path), MAX_FILE_BYTES)
        with self.reading(path):
            return build(self.upgrade(decode(content)))

    @contextmanager
    def reading(self, place: object) -> Iterator[None]:
        """Turn whatever a damaged record raises into a FileError that names `place`."""
        try:
            yield
        except GfcoreError as error:
            raise FileError(f"{place}: {error}") from error
        except _MALFORMED as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise FileError(f"{place}: not a {self.noun}: {cause}") from error
