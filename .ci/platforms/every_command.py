"""Runs each command of the installed gfcore once, in a process of its own, and in a folder whose name is not ASCII."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from gfcore.cli import COMMANDS

# A command line, and some of what it must print.
LINES = {
    "generate circle --count 1 --out world.xml": "world.xml",
    "levels world.xml": "circle",
    "show world.xml --out level.png": "level.png",
    "route rectangle --level 8 --out route.svg": "optimal",
    "solve circle --frames 100000 --out run.json": "diamonds",
    "replay run.json": "diamonds",
    "view run.json --out run.html": "run.html",
    "play rectangle --agent thesis": "diamonds",
    "evaluate rectangle --agent thesis --level 1 --level 2 --seeds 1 --workers 2": "thesis",
    "check circle --level 1 --frames 200000": "circle",
    "profile circle --level 1 -m subgoal": "subgoal",
    "bench rectangle --level 1 -m subgoal": "subgoal",
    "territory --bots gfcore attack --games 1 --move-seconds 0.002 --board small": "attack",
    "train table.npz": "table.npz",
    "serve": '"calls"',
    "official . rectangle --agent thesis": "WSL" if os.name == "nt" else "GeometryFriends.exe",
}
REFUSES = "official"  # on Windows always, and elsewhere for want of the game


def works(line: str, expected: str, folder: str) -> bool:
    command = [sys.executable, "-m", "gfcore", *line.split()]
    done = subprocess.run(command, cwd=folder, input=b'{"call": "hello"}\n', capture_output=True, timeout=900)
    printed = (done.stdout + done.stderr).decode("ascii", "backslashreplace")
    passed = done.returncode == (2 if line.startswith(REFUSES) else 0) and expected in printed
    print(f"ok      {line}" if passed else f"FAILED  {line} (status {done.returncode})\n{printed}", flush=True)
    return passed


def main() -> int:
    if missing := set(COMMANDS) - {line.split()[0] for line in LINES}:
        sys.exit(f"add a line for {', '.join(sorted(missing))} to {__file__}")
    with tempfile.TemporaryDirectory(prefix="níveis ") as folder:
        if os.name == "nt":
            Path(folder, "GeometryFriends.exe").touch()  # so that the reason for refusing is Windows
        return sum(not works(line, expected, folder) for line, expected in LINES.items())


if __name__ == "__main__":
    sys.exit(main())
