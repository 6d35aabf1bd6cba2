"""The command line's standard streams."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO

from gfcore.core.text import one_line, printable


class GuardedOutput:
    """Standard output that spells out control characters, and whose failure does not stop a command.

    A command whose reader has left, or whose disk is full, still has files to save. `error` keeps the first failure.
    """

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self.error: OSError | None = None if stream else OSError(0, "it is closed")

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError("only text can be written")
        self._attempt(lambda stream: stream.write(printable(text)))
        return len(text)

    def flush(self) -> None:
        self._attempt(lambda stream: stream.flush())

    def _attempt(self, action: Callable[[TextIO], object]) -> None:
        if self._stream and not self.error:
            try:
                action(self._stream)
            except OSError as error:
                self.error = error
                with suppress(OSError):  # or the flush at exit would fail again
                    os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def remark(message: str) -> None:
    """Say one line on standard error."""
    print_aside(f"gfcore: {one_line(message)}\n")


def print_aside(text: str) -> None:
    """Write text to standard error, if that can be done."""
    aside = GuardedOutput(sys.stderr)
    aside.write(text)
    aside.flush()
