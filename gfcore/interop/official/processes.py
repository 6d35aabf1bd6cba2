"""Starting the game's programs so that none of them outlives us."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from gfcore.core.errors import GfcoreError

POLL_SECONDS = 0.05
GRACE_SECONDS = 1.0

# Reads a pipe that only we hold. If we are killed, the pipe closes and this shell ends its own process group.
_LIFELINE = "read _; trap '' TERM; kill -TERM 0; sleep 1; kill -KILL 0"


class OfficialGameError(GfcoreError):
    """The official game cannot be started, or it or the agent failed."""


def require_program(name: str, package: str) -> str:
    """Return the path of a program, or say which Debian package has it."""
    if os.name != "posix":
        raise OfficialGameError("gfcore drives the official game only under Mono on Linux; on Windows, use WSL")
    path = shutil.which(name)
    if path is None:
        raise OfficialGameError(f"the official game needs {name}, which is not on PATH (on Debian: {package})")
    return str(Path(path).absolute())


@contextlib.contextmanager
def process_group(
    command: Sequence[str], folder: Path, log: Path, environment: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Run `command` in `folder` with its output in `log`. On leaving, end it and everything that it started."""
    with subprocess.Popen(["/bin/sh", "-c", _LIFELINE], stdin=subprocess.PIPE, process_group=0) as lifeline:
        members = [lifeline]
        try:
            try:
                with log.open("wb") as output:
                    process = subprocess.Popen(
                        command,
                        cwd=folder,
                        env=environment,
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=output,
                        process_group=lifeline.pid,
                    )
            except OSError as error:
                raise OfficialGameError(f"cannot start {command[0]}: {error.strerror}") from error
            members.append(process)
            yield process
        finally:
            _end_group(lifeline.pid, members)


def _end_group(group: int, children: Sequence[subprocess.Popen[bytes]]) -> None:
    """Ask first, so that the X server can remove its lock file; then insist."""
    deadline = time.monotonic() + GRACE_SECONDS
    alive = _signal(group, signal.SIGTERM)
    try:
        while alive and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 5)
            for child in children:
                child.poll()  # a child that has not been reaped still counts as a member
            alive = _signal(group, 0)
    finally:
        if alive:
            _signal(group, signal.SIGKILL)
        for child in children:
            child.wait()


def _signal(group: int, number: int) -> bool:
    """Signal a process group, and return whether it has any members."""
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def telling_line(output: str) -> str:
    """The line of a failed program's output that best says why it failed."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    reasons = (line for line in lines if any(mark in line for mark in ("gfcore agent: ", "Exception: ", "error CS")))
    return next(reasons, lines[-1] if lines else "it printed nothing")[:300]
