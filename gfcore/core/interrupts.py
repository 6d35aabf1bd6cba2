"""How the `gfcore` command hears Ctrl-C. A program that only imports gfcore keeps its own handlers."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

INTERRUPTED = 130
REPEAT_SECONDS = 1.0  # in which more presses count as the same one, so that they cannot cut short a save


def exit_quietly_while_starting() -> None:
    """If this process is the command, let Ctrl-C end it at once: nothing can catch it yet, and nothing is at stake."""
    is_module = sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] in ("gfcore", "-mgfcore")
    is_script = bool(sys.argv) and Path(sys.argv[0]).name in ("gfcore", "gfcore.exe")
    if (is_module or is_script) and _may_replace(signal.default_int_handler):
        signal.signal(signal.SIGINT, _exit_at_once)


def raise_once_for_each_press() -> None:
    """Make Ctrl-C raise KeyboardInterrupt, but not again within a moment. Launchers often deliver it twice."""
    heard = -REPEAT_SECONDS

    def interrupt(*_: object) -> None:
        nonlocal heard
        if time.monotonic() - heard >= REPEAT_SECONDS:
            heard = time.monotonic()
            raise KeyboardInterrupt

    if _may_replace(signal.default_int_handler, _exit_at_once):
        signal.signal(signal.SIGINT, interrupt)


def _exit_at_once(*_: object) -> None:
    os._exit(INTERRUPTED)


def _may_replace(*handlers: object) -> bool:
    return threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGINT) in handlers
