"""A Python process that makes one call at a time, and that can be lost without harm.

It is a fresh interpreter on every platform. A fork is unsafe once OpenMP or any thread has run, and the other start
methods of `multiprocessing` run the caller's script again. Calls travel by cloudpickle, which also carries what a
script or a notebook defines.
"""

import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from gfcore.core.errors import ArgumentError, GfcoreError, WorkerError
from gfcore.core.streams import flush_c_streams

POLL_SECONDS = 0.02
EXIT_SECONDS = 1.0  # for a process that has closed its pipe, or been asked to leave, to end by itself

# The pipes move off the standard streams first, so that nothing that is imported or called can write to them.
_START = """
import json, os, sys
if sys.stderr is None:
    sys.stderr = open(os.devnull, "w")
    os.dup2(sys.stderr.fileno(), 2)
calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.stdout = sys.stderr
sys.path[:] = json.loads(sys.argv.pop())
from gfcore.core.jobs.worker import serve
serve(calls, answers)
"""


@dataclass(frozen=True)
class Failure:
    """Stands for the result of a job that raised, crashed, exited or ran out of time. `cause` is one line."""

    cause: str
    traceback: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        described = traceback.TracebackException.from_exception(error)
        cause = f"{type(error).__name__}: {' '.join(str(described).split())}".removesuffix(": ")
        return cls(cause, "".join(described.format()))


def attempt(call: Callable[[], object]) -> object:
    """The call's result, or a Failure. Ctrl-C passes, and so does a GfcoreError, which is the caller's mistake."""
    try:
        return call()
    except (GfcoreError, KeyboardInterrupt):
        raise
    except BaseException as error:
        return Failure.of(error)


def pack(value: object) -> bytes:
    import cloudpickle  # type: ignore[import-untyped]

    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise ArgumentError(f"it cannot be sent to another process: {error}") from error


def unpack(answer: bytes) -> object:
    """The result in a worker's answer. An exception that `attempt` let pass there is raised here."""
    result = pickle.loads(answer)
    if isinstance(result, BaseException):
        raise result
    return result


class Worker:
    """Starts its process at the first call, and again after losing it. `close` may come from any thread."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._closed = self._busy = False

    def call(self, packed: bytes, timeout: float | None) -> bytes:
        """Make a call that `pack` has packed, and return the answer to `unpack`. Starting up is not timed."""
        self._busy = True
        process = self._process if self._process and self._process.poll() is None else self._start()
        assert process.stdin
        with suppress(OSError, ValueError):  # it has just died, as waiting will show
            _send(process.stdin, packed)
        answer = self._wait(process, timeout)
        self._busy = False
        return answer if isinstance(answer, bytes) else pickle.dumps(answer)

    def close(self) -> None:
        """End the process: at once if it is in a call, and otherwise once it has flushed its files."""
        with self._lock:
            self._closed = True
            if self._process:
                _end(self._process, 0 if self._busy else EXIT_SECONDS)
            self._process = None

    def _start(self) -> subprocess.Popen[bytes]:
        path = [entry for entry in sys.path if isinstance(entry, str)]
        with self._lock:
            if self._closed:
                raise WorkerError("the worker has been closed")
            if self._process:
                _end(self._process, 0)
            try:
                # In a process group of its own it does not hear Ctrl-C, and its children can be ended with it.
                process = self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, json.dumps(path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
            except OSError as error:
                raise WorkerError(f"cannot start a worker process: {error}") from error
        self._answers = queue.SimpleQueue()
        threading.Thread(target=_receive, args=(process.stdout, self._answers.put), daemon=True).start()
        if isinstance(greeting := self._wait(process, None), Failure):
            raise WorkerError(f"cannot start a worker: {greeting.cause}")
        return process

    def _wait(self, process: subprocess.Popen[bytes], timeout: float | None) -> bytes | Failure:
        began = time.monotonic()
        while process.poll() is None:  # the pipe's end is not enough: a child of the process may hold it open
            if timeout is not None and time.monotonic() - began > timeout:
                _end(process, 0)
                return Failure(f"timed out after {timeout:g} s")
            with suppress(queue.Empty):
                if (answer := self._answers.get(timeout=POLL_SECONDS)) is not None:
                    return answer
                _end(process, EXIT_SECONDS)
        _end(process, 0)
        return Failure(_describe_exit(process.returncode))


def serve(calls: IO[bytes], answers: IO[bytes]) -> None:
    """The worker's side: answer calls until the pipe closes."""
    pending: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def listen() -> None:
        _receive(calls, pending.put)
        time.sleep(EXIT_SECONDS)
        os._exit(1)  # the parent has gone, in the middle of a call

    threading.Thread(target=listen, daemon=True).start()
    _send(answers, b"ready")
    for packed in iter(pending.get, None):
        _send(answers, _answer(packed))


def _answer(packed: bytes) -> bytes:
    try:
        return pack(attempt(lambda: pickle.loads(packed)()))
    except (GfcoreError, KeyboardInterrupt) as error:
        return pack(error)
    finally:
        flush_c_streams()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _receive(pipe: IO[bytes], deliver: Callable[[Any], object]) -> None:
    """Deliver each message, and then None."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            deliver(pickle.load(pipe))
    deliver(None)


def _end(process: subprocess.Popen[bytes], grace: float) -> None:
    """End a process and whatever it has started, after `grace` seconds in which it may leave by itself."""
    assert process.stdin
    if process.stdin.closed:
        return  # it has been ended before, and its number may be another's by now
    if grace:
        with suppress(OSError, subprocess.TimeoutExpired):
            process.stdin.close()
            process.wait(grace)
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    with suppress(OSError):
        process.stdin.close()


def _describe_exit(status: int) -> str:
    if status >= 0:
        return f"its process exited with status {status if status < 256 else hex(status)}"
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    return f"its process was ended by {name}" + (", perhaps for lack of memory" if name == "SIGKILL" else "")
