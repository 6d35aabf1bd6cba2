"""Measure how far pymunk strays from the official game's traces: python -m tests.physics.referee.drift

Reads the traces in GFCORE_SHARED, or without it those recorded here, and prints the table in docs/pymunk.md.
"""

from collections import defaultdict

import numpy as np

from gfcore.physics.pymunk_engine import PymunkEngine
from tests.physics.referee import recordings
from tests.shared import SHARED

SECONDS = (0.5, 1, 2, 5)
CENTRES = {"circle": [1], "rectangle": [8], "both": [1, 8]}  # the columns of x; y follows


def distances(level, circle, rectangle, expected):
    """For each frame, how far the playing character that is furthest from its recorded place is from it."""
    rows = PymunkEngine(level).trace(circle, rectangle)
    errors = rows - expected[: len(rows)]
    return np.max([np.hypot(errors[:, x], errors[:, x + 1]) for x in CENTRES[level.track]], axis=0)


def seconds_until(distance, pixels):
    return min(np.flatnonzero(distance > pixels), default=len(distance)) / 100


def traces():
    if not SHARED.is_dir():
        yield from recordings.read(recordings.RECORDED)
    for path in sorted(SHARED.glob("traces/*.npz")):
        yield from recordings.read(path, SHARED / "levels" / f"{path.stem}.xml")


def main():
    frames = 100 * max(SECONDS)
    tracks = defaultdict(list)
    for _, level, circle, rectangle, rows in traces():
        tracks[level.track].append(distances(level, circle[:frames], rectangle[:frames], rows))
    print("| Track | Runs | 1 px off after | 10 px off after |", *(f"At {seconds} s |" for seconds in SECONDS))
    print("| --- " * (4 + len(SECONDS)) + "|")
    for track in CENTRES:
        runs = tracks[track]
        cells = [f"{np.median([seconds_until(run, pixels) for run in runs]):.2f} s" for pixels in (1, 10)]
        for frame in (round(100 * seconds) for seconds in SECONDS):
            median, high = np.percentile([run[frame - 1] for run in runs if len(run) >= frame], (50, 90))
            cells.append(f"{median:.1f} ({high:.0f}) px")
        print("|", " | ".join([track, str(len(runs)), *cells]), "|")


if __name__ == "__main__":
    main()
