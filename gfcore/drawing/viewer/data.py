"""What the page's script is told, as JSON. Long tables are deflated, which every current browser can undo."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gfcore.drawing import palette, scene, traces
from gfcore.drawing.palette import Colour
from gfcore.drawing.shapes import Points
from gfcore.levels import Level
from gfcore.physics import Move, Run
from gfcore.search import Route
from gfcore_ext.core.constants import FRAMES_PER_SECOND

STEP = 1 / 16  # px, px/s or degrees. With a power of two, differences and their sums are exact in float32.
MAX_EXPANSIONS = 20_000


def level_data(level: Level) -> dict[str, Any]:
    characters = [pose.character for pose in scene.starting_poses(level)]
    return {
        "framesPerSecond": FRAMES_PER_SECOND,
        "moves": {move.value: move.name.lower().replace("_", " ") for move in Move},
        "characters": characters,
        "elevators": [
            {**pose._asdict(), "colour": _css(palette.ELEVATORS[pose.character])}
            for pose in scene.resting_elevators(level)
        ],
        "colours": {
            "ink": _css(palette.INK),
            "expanded": _css(palette.GRAPH),
            "current": _css(palette.ROUTE),
            "bodies": {name: _css(palette.BODIES[name]) for name in characters},
            "trails": {name: _css(palette.TRAILS[name]) for name in characters},
            "runs": [_css(colour) for colour in palette.RUNS],
        },
    }


def run_data(name: str, run: Run, rows: Points, elevators: Points | None) -> dict[str, Any]:
    """A row for the start, and one for the end of each frame."""
    start = run.start.row if run.start else Run(level=run.level).final_state().row()
    rows = np.vstack([traces.as_rows([start]), rows])
    columns: dict[str, ArrayLike] = {}
    for character, path in traces.paths(run.level, rows).items():
        first = traces.CIRCLE_X if character == "circle" else traces.RECTANGLE_X
        size = 2 * rows[:, [traces.RADIUS] * 2] if character == "circle" else rows[:, traces.RECTANGLE_WIDTH :]
        vx, vy, angle = rows[:, first + 2 : first + 5].T
        moves = [0, *map(int, getattr(run, character)[: len(rows) - 1])]
        values = [*path.T, vx, vy, np.degrees(angle), *size.T, moves]
        names = ("x", "y", "vx", "vy", "angle", "width", "height", "move")
        columns |= {f"{character}.{field}": column for field, column in zip(names, values, strict=True)}
    if elevators is not None and len(elevators):
        for index, (x, y, angle) in enumerate(elevators[..., traces.ELEVATOR_POSE].transpose(1, 2, 0)):
            for field, column in (("x", x), ("y", y), ("angle", np.degrees(angle))):
                columns[f"elevator{index}.{field}"] = np.concatenate([column[:1], column])
    steps = {name: np.diff(np.round(np.divide(column, STEP)) * STEP, prepend=0) for name, column in columns.items()}
    return {
        "name": scene.one_line(name),
        "error": scene.one_line(run.error or ""),
        "firstFrame": run.first_frame,
        "lastFrame": run.first_frame + len(rows) - 1,
        "takenAt": _taking_frames(run, rows),
        "differences": _table(steps),
    }


def search_data(route: Route) -> dict[str, Any]:
    """The first expansions of a traced search. Each set of diamonds is listed once."""
    assert route.trace is not None
    trace = route.trace[:MAX_EXPANSIONS]
    masks, sets = np.unique(trace["diamonds"], return_inverse=True)
    x, y = route.graph.positions[trace["node"]].clip(-traces.FAR, traces.FAR).round().T
    columns = {"x": x, "y": y, "set": sets, **{name: trace[name] for name in ("node", "parent", "g", "h")}}
    return {
        "method": scene.one_line(route.method),
        "shown": len(trace),
        "total": len(route.trace),
        "sets": [f"{mask:x}" for mask in masks.tolist()],
        "table": _table(columns),
    }


def _taking_frames(run: Run, rows: Points) -> dict[int, int]:
    """The game's frame by which each diamond was gone."""
    found = traces.taking_frames(run.level, rows, run)
    if run.start:
        found |= {index: 0 for index in range(len(run.level.diamonds)) if run.start.taken >> index & 1}
    return {index: run.first_frame + row for index, row in found.items()}


def _table(columns: Mapping[str, ArrayLike]) -> dict[str, Any]:
    with np.errstate(over="ignore"):  # a cost beyond float32 shows as infinite
        packed = zlib.compress(np.array(list(columns.values()), "<f4").tobytes())
    return {"columns": list(columns), "packed": base64.b64encode(packed).decode()}


def _css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
