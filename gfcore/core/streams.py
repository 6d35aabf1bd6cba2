"""Keeping what other people's code prints out of the results."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress

STDOUT, STDERR = 1, 2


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


def flush_c_streams() -> None:
    """Write out what `printf` has buffered."""
    import ctypes

    with suppress(OSError, AttributeError):
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
