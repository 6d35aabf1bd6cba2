"""Writing files so that a failure never leaves half of one."""

import os
import secrets
import shutil
from pathlib import Path

from gfcore.core.errors import ArgumentError, FileError

StrPath = str | os.PathLike[str]


def as_path(path: StrPath) -> Path:
    """Return `path` as a Path, if it can name a file."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ArgumentError(f"expected a file path, not {path!r}")
    return Path(path)


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file at `path` in one step. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    target = as_path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise FileError(f"{path}: cannot write: {error.strerror}") from error


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".gfcore-{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
