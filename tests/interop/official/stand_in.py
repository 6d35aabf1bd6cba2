"""Plays the parts of mono, the game and GfcoreAgent.cs for three frames. STAND_IN names a way to go wrong."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

HEADER = "Level Number;Collectibles Collected;Passed Level?;Elapsed Game Time (s);Endgame Message"
SENSORS = {"circle": [200, 700, 0, 0, 40], "rectangle": [-1000, -1000, 0, 0, 100], "diamonds": [[400, 700]]}
SETUP = {"sensors": SENSORS, "obstacles": {"both": [], "circle": [], "rectangle": []}, "time_limit": 5}


def main():
    number = sys.argv[sys.argv.index("-st") + 2]
    fault = os.environ.get("STAND_IN", "")
    print(*sys.argv[1:], Path("Levels/world.xml").read_text(), *Path("Content/Sound").iterdir(), flush=True)
    print("the game's", os.environ["XDG_DATA_HOME"], flush=True)
    if fault in ("crash", f"crash in {number}"):
        sys.exit("System.Exception: the game broke\n  at somewhere")
    if fault == "hang":
        time.sleep(60)
    command = Path("Agents/GfcoreAgent.txt").read_text().splitlines()
    with subprocess.Popen(command, cwd="Agents", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        for request in [SETUP, *[{"sensors": SENSORS}] * 3]:
            print(json.dumps(request), file=agent.stdin, flush=True)
            if not agent.stdout.readline():
                print(f"gfcore agent: its process ended with status {agent.wait()}")
                sys.exit(70)
    row = "nonsense" if fault == "garble" else f"{number};1;1;0,5000000237;"
    Path("Results/Results.csv").write_text(f"{HEADER}\n{row}\n")


if __name__ == "__main__":
    main()
