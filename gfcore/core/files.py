"""Reading files within a limit, and writing them so that a failure never leaves half of one."""

import codecs
import os
import re
import secrets
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from gfcore.core.errors import ArgumentError, FileError

StrPath = str | os.PathLike[str]

MAX_STREAM_BYTES = 64 * 2**20  # a pipe or a device does not say how long it is, and may never end


def as_path(path: StrPath) -> Path:
    """Return `path` as a Path, if it can name a file."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ArgumentError(f"expected a file path, not {path!r}")
    return Path(path)


def read_bytes(path: StrPath, limit: int) -> bytes:
    """The content of a file, if it is no longer than `limit` bytes."""
    try:
        with as_path(path).open("rb") as file:
            status = os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode):
                content = file.read() if status.st_size <= limit else None
            else:
                limit = min(limit, MAX_STREAM_BYTES)
                content = file.read(limit + 1)
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror}") from error
    if content is None or len(content) > limit:
        raise FileError(f"{path}: the file is larger than the limit of {limit >> 20} MB")
    return content


def read_text(path: StrPath, limit: int) -> str:
    """A file that a person has saved: in UTF-8, UTF-16 or Windows-1252, and with any line ends."""
    content = read_bytes(path, limit)
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_wide else ("utf-8-sig", "cp1252"):
        with suppress(UnicodeError):
            if "\0" not in (text := content.decode(encoding)):
                return re.sub(r"\r{1,2}\n|\r", "\n", text).rstrip("\x1a")
    raise FileError(f"{path}: not a plain text file in UTF-8, UTF-16 or Windows-1252")


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file at `path` in one step. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    target = as_path(path)
    try:
        if is_special(target):
            target.write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror}") from error


def is_special(path: Path) -> bool:
    """Whether something other than a plain file is there. A path that can lead nowhere raises OSError."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def make_folder(path: StrPath) -> Path:
    folder = as_path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{path}: cannot make the folder: {error.strerror}") from error
    return folder


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".gfcore-{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
