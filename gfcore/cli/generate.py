"""`gfcore generate`: make levels from seeds."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from gfcore.cli.common import JsonOption, check_format, print_json, progress, warn_unused
from gfcore.core.checks import whole_number
from gfcore.core.errors import LevelError
from gfcore.evaluation.solvable import DEFAULT_FRAMES, PATIENCE, solvable_levels
from gfcore.levels import Level, dumps, generate, level_to_dict, save

MAX_COUNT = 5000


def command(
    context: typer.Context,
    track: Annotated[str, typer.Argument(metavar="TRACK", help="rectangle, circle or cooperative.")],
    count: Annotated[int, typer.Option("--count", "-n", help="How many levels to make.")] = 10,
    seed: Annotated[int, typer.Option(help="The first level's seed; the next ones count up from it.")] = 0,
    diamonds: Annotated[int | None, typer.Option(help="Diamonds in each level; by default 2 to 5.")] = None,
    obstacles: Annotated[int | None, typer.Option(help="Obstacles in each level; by default 2 to 7.")] = None,
    coloured: Annotated[float, typer.Option(help="The chance that an obstacle blocks only one character.")] = 0.15,
    time_limit: Annotated[int | None, typer.Option(help="Seconds; by default 40, and 15 for each diamond.")] = None,
    solvable: Annotated[bool, typer.Option("--solvable", help="Keep only levels that the solver finishes.")] = False,
    frames: Annotated[int, typer.Option(help="Frames that the solver may simulate for a level.")] = DEFAULT_FRAMES,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Save the XML here, instead of printing it.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Make seeded random levels, as the game's XML."""
    count = whole_number("count", count, 1, MAX_COUNT)
    check_format(out, ".xml")
    if not solvable:
        warn_unused(context, "without --solvable", "frames")
    options: dict[str, Any] = {
        "diamonds": diamonds,
        "obstacles": obstacles,
        "coloured": coloured,
        "time_limit": time_limit,
    }
    supply = (
        ((used, proof.level) for used, proof in solvable_levels(track, seed=seed, frames=frames, **options))
        if solvable
        else ((used, generate(track, seed=used, **options)) for used in range(seed, seed + count))
    )
    levels: dict[int, Level] = {}
    try:
        with progress("Generating", count) as advance:
            for used, level in islice(supply, count):
                levels[used] = level
                advance()
    finally:  # what was found is kept, even after Ctrl-C
        if levels:
            _deliver(levels, out, as_json)
    if len(levels) < count:
        advice = "raise --frames or --time-limit, or ask for fewer diamonds"
        raise LevelError(f"made {len(levels)} of {count} levels, then the solver failed {PATIENCE} in a row: {advice}")


def _deliver(by_seed: dict[int, Level], out: Path | None, as_json: bool) -> None:
    if out:
        save(by_seed.values(), out)
    if as_json:
        numbered = enumerate(by_seed.items(), start=1)
        print_json([{"level": number, "seed": seed, **level_to_dict(level)} for number, (seed, level) in numbered])
    elif out:
        print(f"saved {len(by_seed)} level{'s' * (len(by_seed) > 1)} to {out}")
    else:
        print(dumps(by_seed.values()), end="")
