"""Whether a level can be finished, and generated levels that can."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from gfcore.core.checks import whole_number
from gfcore.evaluation.reach import depth_in_walls, starts
from gfcore.levels import Level, generate, require_level
from gfcore.physics import Run
from gfcore.solver import solve
from gfcore_ext.core.constants import (
    CIRCLE_RADIUS,
    DEFAULT_MAX_SECONDS,
)

DEFAULT_FRAMES = 1_000_000
PATIENCE = 25
DEPTH = 60  # a diamond reaches 36 px from its centre, and no character sinks the rest of the way into a wall


@dataclass(frozen=True)
class Solvability:
    """The verdict on a level. `run` proves it "solved", or is the best try at an "unknown" one."""

    level: Level
    verdict: Literal["solved", "impossible", "unknown"]
    reason: str
    run: Run | None = None

    def __bool__(self) -> bool:
        return self.verdict == "solved"


def check_solvable(
    level: Level,
    *,
    frames: int = DEFAULT_FRAMES,
    seed: int = 0,
    threads: int | None = 1,
    max_seconds: float = DEFAULT_MAX_SECONDS,
) -> Solvability:
    """Have the solver try to finish `level` within `frames` simulated frames. The result is true if it did.

    The budget is not time, so the verdict is the same on every machine. A failed search proves nothing: only a level
    with nobody to play it, or with a diamond out of any reach, is called impossible.
    """
    require_level(level).require_static()
    frames = whole_number("frames", frames, 1)
    if obstacle := _plain_impossibility(level):
        return Solvability(level, "impossible", obstacle)
    run = solve(
        level, frames=frames, seed=seed, threads=threads, polish=False, catch_ctrl_c=False, max_seconds=max_seconds
    )
    if run.complete:
        return Solvability(level, "solved", f"finished in {run.seconds:.2f} s", run)
    return Solvability(level, "unknown", f"the best run takes {run.diamonds} of {len(level.diamonds)} diamonds", run)


def solvable_levels(
    track: str, *, seed: int = 0, frames: int = DEFAULT_FRAMES, **options: Any
) -> Iterator[tuple[int, Solvability]]:
    """Generate levels from `seed` upwards, and yield the seed and proof of each one that the solver finishes.

    `options` go to `generate`. The supply ends only when 25 levels in a row have failed.
    """
    failures = 0
    while failures < PATIENCE:
        if proof := check_solvable(generate(track, seed=seed, **options), frames=frames):
            yield seed, proof
        failures = 0 if proof else failures + 1
        seed += 1


def _plain_impossibility(level: Level) -> str | None:
    playing = starts(level)
    if not playing:
        return "no character plays"
    if any(depth_in_walls(level, start, "both") > -CIRCLE_RADIUS for start in playing.values()):
        return None  # a character that starts in a wall may be thrown anywhere
    buried = (index for index, diamond in enumerate(level.diamonds) if depth_in_walls(level, diamond, "both") > DEPTH)
    return next((f"diamond {index} is off screen or deep inside an obstacle" for index in buried), None)
