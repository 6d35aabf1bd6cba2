"""Runs as animated GIFs."""

import io
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, as_path, write_atomically
from gfcore.drawing import palette, scene, traces
from gfcore.drawing.frames import FrameRenderer, around
from gfcore.drawing.picture import check_picture_path, draw
from gfcore.drawing.shapes import Disc, Points
from gfcore.levels import Level
from gfcore.physics import Run
from gfcore_ext.core.constants import ARENA_WIDTH, FRAMES_PER_SECOND, WALL

PICTURE_MILLISECONDS = 40  # a GIF counts in hundredths of a second, and viewers slow down the shortest delays
LAST_PICTURE_MILLISECONDS = 1500
MAX_PIXELS = 200_000_000  # Pillow holds every picture until it writes the file
DOT_SPACING, DOT_RADIUS = 16, 3
CLOCK_WIDTH = 260  # px at the right of the ceiling, repainted in every picture


def save_run(level: Level, rows: ArrayLike | Run, path: StrPath, *, title: str = "") -> None:
    """Save a run or its trace rows: its path as .png or .svg, or the run itself as .gif."""
    if check_picture_path(path, animated=True) == ".gif":
        save_animation(level, rows, path, title=title)
    else:
        draw(level, rows=rows, title=title).save(path)


def save_animation(
    level: Level, rows: ArrayLike | Run, path: StrPath, *, speed: float = 1, scale: float = 0.5, title: str = ""
) -> None:
    """Save a GIF that plays at `speed` times the game's pace. A long run gets fewer pictures a second.

    Args:
        level: The level that was played.
        rows: A `Run`, or trace rows, with which elevators stay at their starts.
        path: A name that ends in .gif.
        speed: From 0.1 to 100.
        scale: Pixels of the picture to one of the game.
        title: Written on the ceiling.

    Raises:
        ArgumentError: If there are no rows, or an argument is out of range.
        FileError: If the file cannot be written.

    Example:
        >>> level = gfcore.load("circle")[1]
        >>> save_animation(level, gfcore.Simulator(level).trace(circle="2" * 20), "roll.gif", scale=0.25)
    """
    if as_path(path).suffix.lower() != ".gif":
        raise ArgumentError(f"{path}: an animation's name must end in .gif")
    trace, elevators = traces.motion(level, rows)
    if not len(trace):
        raise ArgumentError("a run of no frames cannot be animated")
    frame_milliseconds = 1000 / FRAMES_PER_SECOND / real_number("speed", speed, 0.1, 100)
    renderer = FrameRenderer(level, scale, title=title)
    pixels = renderer.render(trace[0]).size // 3
    stride = max(round(PICTURE_MILLISECONDS / frame_milliseconds), math.ceil(len(trace) * pixels / MAX_PIXELS))
    # The last step is stretched rather than short, which viewers would slow down.
    shown = [*range(0, len(trace) - 1 - stride // 2, stride), len(trace) - 1]
    # Rounding the times, not the durations, keeps the error from adding up.
    durations = np.diff(np.round(np.array(shown) * frame_milliseconds, -1)).tolist()

    pictures = _pictures(renderer, trace, elevators, traces.taking_frames(level, trace, rows), shown)
    colours = _colour_table()
    first, *rest = (picture.quantize(palette=colours, dither=Image.Dither.NONE) for picture in pictures)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=[*durations, LAST_PICTURE_MILLISECONDS], loop=0)
    write_atomically(path, file.getvalue())


def _pictures(
    renderer: FrameRenderer, trace: Points, elevators: Points | None, taking_frames: dict[int, int], shown: list[int]
) -> Iterator[Image.Image]:
    """The frames, with a clock and a dotted trail behind each character."""
    level = renderer.level
    last_dots = {pose.character: (pose.x, pose.y) for pose in traces.poses(level, trace[0].tolist())}
    for frame in shown:
        for pose in traces.poses(level, trace[frame].tolist()):
            if math.dist(dot := (pose.x, pose.y), last_dots[pose.character]) >= DOT_SPACING:
                renderer.mark([Disc(dot, DOT_RADIUS, palette.TRAILS[pose.character])], around(dot, DOT_RADIUS))
                last_dots[pose.character] = dot
        taken = sum(1 << index for index, when in taking_frames.items() if when <= frame)
        pixels = renderer.render(trace[frame], taken, None if elevators is None else elevators[frame])
        note = f"{taken.bit_count()} of {len(level.diamonds)}, {(frame + 1) / FRAMES_PER_SECOND:.1f} s"
        renderer.stamp(pixels, scene.captions("", note), (ARENA_WIDTH - CLOCK_WIDTH, 0, ARENA_WIDTH, WALL))
        yield Image.fromarray(pixels)


def _colour_table() -> Image.Image:
    """One table for every picture, so that nothing flickers: each colour, and its blends with sky and with ink."""
    inks = [
        *palette.OBSTACLES.values(),
        *palette.BODIES.values(),
        *palette.TRAILS.values(),
        *palette.ELEVATORS.values(),
        palette.SKY,
        palette.WHITE,
        palette.PURPLE,
        palette.DARK_PURPLE,
    ]
    pairs = [(ink, ground) for ink in inks for ground in (palette.SKY, palette.INK)]
    pairs += [(palette.PURPLE, palette.WHITE), (palette.PURPLE, palette.DARK_PURPLE)]
    blends = np.concatenate([np.linspace(*pair, 6)[:, :3] for pair in pairs])
    table = Image.new("P", (1, 1))
    table.putpalette(np.unique(blends.round().astype(np.uint8), axis=0).tobytes())
    return table
