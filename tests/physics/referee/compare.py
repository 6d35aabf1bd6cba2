"""Compare the simulator with the official game on generated runs: python -m tests.physics.referee.compare

Needs GFCORE_GAME and GFCORE_SHARED, unless the runs are already in --cache. Exits with status 1 on any difference.
"""

import argparse
import tempfile
from pathlib import Path

from tests.physics.referee import recordings, scenes


def compare(path, first_seed):
    """Print each run of the file that differs, and return how many do."""
    runs = frames = failures = 0
    for number, level, circle, rectangle, expected in recordings.read(path):
        runs, frames = runs + 1, frames + len(expected)
        if difference := recordings.first_difference(level, circle, rectangle, expected):
            failures += 1
            print(f"seed {first_seed + number - 1} ({path.stem}.xml, level {number}): {difference}")
    print(f"{runs - failures} of {runs} runs are exact, in {frames} frames")
    return failures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--frames", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0, help="the first run's seed")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the game's recordings for next time")
    parser.add_argument("--elevators", action="store_true", help="add elevators to every scene")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        scene = scenes.elevator_scene if options.elevators else scenes.scene
        name = f"{scene.__name__}{options.seed}-runs{options.runs}-frames{options.frames}.npz"
        path = (options.cache or Path(scratch)) / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            seeds = range(options.seed, options.seed + options.runs)
            recordings.record([scene(seed, options.frames) for seed in seeds], path)
        return int(compare(path, options.seed) > 0)


if __name__ == "__main__":
    raise SystemExit(main())
