"""Keeping what other people's code prints out of the results."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import BinaryIO

from gfcore.core.errors import FileError

STDIN, STDOUT, STDERR = 0, 1, 2


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Send to standard error whatever is written to standard output meanwhile, by Python, C or a child process."""
    with ExitStack() as undo:
        with suppress(OSError, AttributeError):  # either stream may be closed or missing
            sys.stdout.flush()
            saved = os.dup(STDOUT)
            undo.callback(os.close, saved)
            os.dup2(STDERR, STDOUT)
            undo.callback(os.dup2, saved, STDOUT)
            undo.callback(flush_c_streams)
        undo.enter_context(redirect_stdout(sys.stderr))
        yield


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, for a protocol's sole use. From now on, prints go to standard error."""
    try:
        requests, replies = os.fdopen(os.dup(STDIN), "rb"), os.fdopen(os.dup(STDOUT), "wb")
    except OSError as error:
        raise FileError(f"cannot use standard input and output: {error.strerror}") from error
    os.dup2(os.open(os.devnull, os.O_RDONLY), STDIN)
    os.dup2(STDERR, STDOUT)
    sys.stdout = sys.stderr
    return requests, replies


def flush_c_streams() -> None:
    """Write out what `printf` has buffered."""
    import ctypes

    with suppress(OSError, AttributeError):
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
