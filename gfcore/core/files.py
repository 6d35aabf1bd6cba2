"""Reading files within a limit, and writing them so that a failure never leaves half of one."""

import os
import secrets
import shutil
import stat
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
