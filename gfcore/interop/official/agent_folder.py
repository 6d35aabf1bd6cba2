"""Building the folder from which the official game loads our agent."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from gfcore.agents import BUILT_IN, AgentLike
from gfcore.agents.registry import find_agent
from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, as_path, make_folder, write_atomically
from gfcore.interop.official.processes import OfficialGameError, process_group, require_program, telling_line
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

EXECUTABLE = "GeometryFriends.exe"
SOURCE = Path(__file__).with_name("GfcoreAgent.cs")
LIBRARY, COMMAND_FILE, PICKLE = "GfcoreAgent.dll", "GfcoreAgent.txt", "GfcoreAgent.pickle"
COMPILE_SECONDS = 60


def find_game(game: StrPath) -> Path:
    """Return the game's folder, given it or the program in it."""
    path = as_path(game).absolute()
    folder = path.parent if path.name == EXECUTABLE else path
    try:
        if (folder / EXECUTABLE).is_file():
            return folder
    except OSError as error:
        raise OfficialGameError(f"{game}: cannot read: {error.strerror}") from error
    raise OfficialGameError(f"{game}: this is not the official game's folder: it has no {EXECUTABLE}")


def export_agent(
    game: StrPath, agent: AgentLike, folder: StrPath, *, seed: int = 0, max_seconds: float = DEFAULT_MAX_SECONDS
) -> Path:
    """Write an agent folder for the official game, and return the path of its DLL.

    Copy the folder's files into the `Agents` folder of any installation. GfcoreAgent.txt holds the command that
    starts this Python, one word a line: on another machine, edit it to name a Python that has gfcore. The
    folder is not a competition entry, which must be a C# project that builds and runs on the organisers' machine.
    """
    target = as_path(folder)
    files = agent_files(agent, seed, max_seconds)
    files |= {LIBRARY: compile_agent(find_game(game)), SOURCE.name: SOURCE.read_bytes()}
    make_folder(target)
    for name, content in files.items():
        write_atomically(target / name, content)
    return target / LIBRARY


def agent_files(agent: AgentLike, seed: int, max_seconds: float, *more_words: str) -> dict[str, bytes]:
    """Return the files, by name, that tell the DLL how to start this agent."""
    find_agent(agent)  # a wrong name is reported now, not from inside the game
    words = [sys.executable, "-P", "-m", __package__, f"--seed={whole_number('seed', seed)}"]
    words += [f"--max-seconds={real_number('max_seconds', max_seconds, 0.01)}", *more_words]
    files = {}
    if isinstance(agent, str):
        words.append(f"--agent={agent}")
    else:
        words.append(f"--pickle={PICKLE}")
        files[PICKLE] = _pickled(agent)
    if not (isinstance(agent, str) and agent.partition(",")[0].strip() in BUILT_IN):
        words.append(f"--directory={Path.cwd()}")
    return files | {COMMAND_FILE: "".join(f"{word}\n" for word in words).encode()}


def compile_agent(game: Path) -> bytes:
    """Return the DLL, compiled against this installation of the game."""
    command = [require_program("mcs", "mono-complete"), "-target:library", "-optimize", f"-out:{LIBRARY}"]
    command += [f"-reference:{EXECUTABLE}", "-reference:System.Drawing", SOURCE.name]
    with tempfile.TemporaryDirectory(prefix="gfcore-") as scratch:
        folder = Path(scratch)
        shutil.copy(SOURCE, folder)
        for assembly in (game / EXECUTABLE, *game.glob("*.dll")):
            (folder / assembly.name).symlink_to(assembly)  # mcs would split the game's own path at a comma
        with process_group(command, folder, folder / "log") as compiler:
            try:
                failed = compiler.wait(COMPILE_SECONDS) or not (folder / LIBRARY).is_file()
            except subprocess.TimeoutExpired:
                raise OfficialGameError(f"mcs did not finish in {COMPILE_SECONDS} s") from None
        if failed:
            reason = telling_line((folder / "log").read_text("utf-8", errors="replace"))
            raise OfficialGameError(f"{game}: cannot compile the agent against this game: {reason}")
        return (folder / LIBRARY).read_bytes()


def _pickled(agent: AgentLike) -> bytes:
    # Unlike pickle, it also takes classes that a script or a notebook defines.
    import cloudpickle  # type: ignore[import-untyped]

    try:
        return bytes(cloudpickle.dumps(agent))
    except Exception as error:
        raise ArgumentError(f"the agent cannot be sent to another process ({error}): pass its class") from error
