"""The one reader for gfcore's own versioned files, whichever release wrote them."""

import dataclasses
import functools
import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError, FileError, GfcoreError
from gfcore.core.files import StrPath, as_path, read_bytes

Record = dict[str, Any]
Migration = Callable[[Record], Record]
Loaded = TypeVar("Loaded")

MAX_FILE_BYTES = 2**30

_type_hints = functools.cache(get_type_hints)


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
        written = data.get("version")
        is_whole = isinstance(written, float) and written.is_integer()  # as some JSON tools write every number
        version = whole_number("version", int(written) if is_whole else written, 1)  # type: ignore[arg-type]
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
        except Exception as error:  # decoders and constructors raise all sorts of things
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise FileError(f"{place}: not a {self.noun}: {cause}") from error


def rebuild(kind: Any, value: Any, place: str) -> Any:
    """Make a value of the annotated type `kind` from plain JSON data, or say where below `place` it does not fit.

    A dataclass ignores keys that it does not know, and takes its own defaults for those that are missing.
    """
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        for part in parts[1:]:
            with suppress(ArgumentError):
                return rebuild(part, value, place)
        return rebuild(parts[0], value, place)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return kind(**_rebuilt_fields(kind, value, place))
    if origin is dict and isinstance(value, dict):
        return {key: rebuild(parts[1], item, f"{place}.{key}") for key, item in value.items()}
    if origin in (list, tuple) and isinstance(value, list):
        return origin(rebuild(parts[0], item, f"{place}[{index}]") for index, item in enumerate(value))
    is_number = type(value) in (int, float) and math.isfinite(value)
    if is_number if kind is float else type(value) is kind:
        return value
    raise ArgumentError(f"{place} is missing or has the wrong type")


def _rebuilt_fields(kind: Any, record: Record, place: str) -> Record:
    hints = _type_hints(kind)
    return {
        field.name: rebuild(hints[field.name], record.get(field.name), f"{place}.{field.name}")
        for field in dataclasses.fields(kind)
        if field.name in record or field.default is field.default_factory is dataclasses.MISSING
    }
