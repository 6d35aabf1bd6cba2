"""Running the unmodified official game on a scratch copy, and watching over it."""

import contextlib
import dataclasses
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gfcore.agents import AgentLike
from gfcore.agents.registry import agent_name, can_play, find_agent
from gfcore.core.checks import flag, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath
from gfcore.interop.official.agent_folder import (
    COMMAND_FILE,
    EXECUTABLE,
    LIBRARY,
    agent_files,
    compile_agent,
    find_game,
)
from gfcore.interop.official.journal import Journal
from gfcore.interop.official.processes import (
    GRACE_SECONDS,
    POLL_SECONDS,
    OfficialGameError,
    process_group,
    require_program,
    telling_line,
)
from gfcore.interop.official.results import OfficialResult, finished_table
from gfcore.levels import Level, require_level, save
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

JOURNAL, LOG, RESULTS = "Agents/journal.jsonl", "gfcore.log", "Results/Results.csv"
OFTEN_MISSING_SOUND = "Content/Sound/nyanyan.wav"  # the game will not start without it, and takes any sound for it
AGENT_LOST = 70  # the status with which GfcoreAgent.cs ends the game
DEFAULT_TIMEOUT = 60.0
HOME_VARIABLES = ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")


class OfficialGame:
    """An installation of the official game, with our agent compiled for it. Its folder is never changed.

    With `window`, the game draws itself, on a virtual screen if there is no display. `timeout` is how many seconds
    the game or the agent may go without progress; the agent's whole set-up must fit in it.
    """

    def __init__(self, folder: StrPath, *, window: bool = False, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.folder = find_game(folder)
        self.window = flag("window", window)
        self.timeout = real_number("timeout", timeout, 0.1)
        self._launcher = [require_program("mono", "mono-complete"), EXECUTABLE]
        if not (os.environ.get("DISPLAY") and (window or not shutil.which("xvfb-run"))):
            # A server that resets when its last client leaves refuses one that connects just then.
            self._launcher[:0] = [require_program("xvfb-run", "xvfb"), "-a", "-s", "-noreset -screen 0 1280x800x24"]
        self._library = compile_agent(self.folder)

    def play(
        self,
        level: Level,
        agent: AgentLike,
        *,
        seed: int = 0,
        max_seconds: float = DEFAULT_MAX_SECONDS,
        number: int = 1,
    ) -> OfficialResult:
        """Let the agent play the level in real time, and return the game's own result.

        `agent` is anything that `gfcore.play` takes, and runs in a process of its own. A level with no time limit
        ends after `max_seconds`, rounded up. `number` is what the level is called in Results.csv.
        """
        check_playable(level, agent)
        number = whole_number("number", number, 1)
        files = agent_files(agent, seed, max_seconds, f"--journal={Path(JOURNAL).name}") | {LIBRARY: self._library}
        files[COMMAND_FILE] = _in_users_home() + files[COMMAND_FILE]
        limited = dataclasses.replace(level, time_limit=level.time_limit or math.ceil(max_seconds))
        options = [*(() if self.window else ("--no-rendering",)), "-st", "0", str(number), "-a", f"Agents/{LIBRARY}"]
        with tempfile.TemporaryDirectory(prefix="gfcore-") as scratch:
            copy = self._copy_to(Path(scratch, "game"), files)
            save({number: limited}, copy / "Levels/world.xml")
            with process_group([*self._launcher, *options], copy, copy / LOG, _environment(scratch)) as process:
                self._watch(process, copy)
                status = process.poll()
                # Read before the processes are ended, which would add complaints of their own.
                journal, output = Journal.read(copy / JOURNAL), (copy / LOG).read_text("utf-8", errors="replace")
                table = finished_table(copy / RESULTS)
        if table is None:
            raise OfficialGameError(self._explain(journal, status, output))
        return OfficialResult.parse(table, level, journal, output)

    def _copy_to(self, copy: Path, agent: dict[str, bytes]) -> Path:
        left_out = ("Agents", "Levels", "Results")
        try:
            for name in left_out:
                (copy / name).mkdir(parents=True)
            for entry in self.folder.iterdir():
                if entry.name not in left_out and entry not in copy.parents:
                    _copy_writable(entry, copy / entry.name)
            for name, content in agent.items():
                (copy / "Agents" / name).write_bytes(content)
            (copy / JOURNAL).touch()
            sound = copy / OFTEN_MISSING_SOUND
            if not sound.exists() and (stand_in := min(sound.parent.glob("*.wav"), default=None)):
                shutil.copyfile(stand_in, sound)
        except OSError as error:
            raise OfficialGameError(f"{self.folder}: cannot make a scratch copy of the game: {error}") from error
        return copy

    def _watch(self, process: subprocess.Popen[bytes], copy: Path) -> None:
        """Wait until there is a result, the game ends, or the journal has stopped growing for too long."""
        size, deadline = 0, time.monotonic() + self.timeout
        while process.poll() is None and not finished_table(copy / RESULTS) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            if (grown := (copy / JOURNAL).stat().st_size) > size:
                size, deadline = grown, time.monotonic() + self.timeout
        if finished_table(copy / RESULTS):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)  # the last frame's move comes after its result

    def _explain(self, journal: Journal, status: int | None, output: str) -> str:
        frame = len(journal.circle)
        when = "in setup" if journal.busy_in == "setup" else f"at frame {frame}" if frame else "before the first move"
        if journal.error:
            return f"the agent failed {when}: {journal.error}"
        if status is None:
            culprit = "agent" if journal.busy_in else "game"
            return f"the {culprit} hung {when}: nothing happened for {self.timeout:g} s (a longer timeout may help)"
        if status == AGENT_LOST:
            return f"the agent was lost {when}: {telling_line(output).removeprefix('gfcore agent: ')}"
        return f"the game ended {when}, with status {status} and no result: {telling_line(output)}"


def play_official(
    game: StrPath,
    level: Level,
    agent: AgentLike,
    *,
    seed: int = 0,
    max_seconds: float = DEFAULT_MAX_SECONDS,
    window: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> OfficialResult:
    """Play one level in the official game at `game`. `OfficialGame` and its `play` document the arguments."""
    return OfficialGame(game, window=window, timeout=timeout).play(level, agent, seed=seed, max_seconds=max_seconds)


def check_playable(level: Level, agent: AgentLike) -> None:
    """Refuse a level that the agent could not play, before any time is spent on it."""
    require_level(level).require_static()
    where = f"{level.origin}: " if level.origin else ""
    if not (level.has_circle or level.has_rectangle):
        raise ArgumentError(f"{where}no character plays in this level")
    if not can_play(find_agent(agent), level):
        raise ArgumentError(f"{where}the agent {agent_name(agent)} does not play this level's track")


def _copy_writable(source: Path, target: Path) -> None:
    """Copy without permissions: the installation may be read-only."""
    if source.is_dir():
        target.mkdir()
        for entry in source.iterdir():
            _copy_writable(entry, target / entry.name)
    else:
        shutil.copyfile(source, target)


def _in_users_home() -> bytes:
    """The words that give the agent's process the user's own folders back."""
    unset = [word for name in HOME_VARIABLES if name not in os.environ for word in ("-u", name)]
    restored = [f"{name}={os.environ[name]}" for name in HOME_VARIABLES if name in os.environ]
    return b"".join(os.fsencode(word) + b"\n" for word in ("/usr/bin/env", *unset, *restored))


def _environment(scratch: str) -> dict[str, str]:
    return {
        "XAUTHORITY": os.path.expanduser("~/.Xauthority"),  # noqa: PTH111 (it never raises)
        **os.environ,
        **dict.fromkeys(HOME_VARIABLES, scratch),  # the game leaves a folder there on every start
        "LC_ALL": "C.UTF-8",  # the game reads and writes numbers in its user's locale
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "TMPDIR": scratch,
    }
