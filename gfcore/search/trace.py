"""The record of a search's expansions, and Posthoc's format for it."""

import io
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, as_path, write_atomically
from gfcore.graphs.graph import Graph

Trace = NDArray[np.void]

TRACE = np.dtype([("node", "i4"), ("parent", "i4"), ("diamonds", "u8"), ("g", "f8"), ("h", "f8")])
"""A row for each expansion. `parent` is the row that generated it, or -1, and `diamonds` the mask of those taken."""

POSTHOC_VERSION = "1.4.0"


def to_posthoc(trace: Trace, graph: Graph) -> dict[str, Any]:
    """An event's `id` is its row. Masks become lists, since JavaScript's numbers have only 53 bits."""
    places = graph.positions[trace["node"]].tolist()
    members = {mask: [i for i in range(mask.bit_length()) if mask >> i & 1] for mask in set(trace["diamonds"].tolist())}
    events = [
        {
            "type": "source" if parent < 0 else "expanding",
            "id": row,
            "pId": None if parent < 0 else parent,
            "f": g + h,
            "g": g,
            "h": h,
            "x": x,
            "y": y,
            "node": node,
            "diamonds": members[mask],
        }
        for row, ((node, parent, mask, g, h), (x, y)) in enumerate(zip(trace.tolist(), places, strict=True))
    ]
    return {"version": POSTHOC_VERSION, "events": events}


def save_trace(trace: Trace, graph: Graph, path: StrPath) -> None:
    suffix = as_path(path).suffix.lower()
    if suffix == ".json":
        write_atomically(path, json.dumps(to_posthoc(trace, graph), separators=(",", ":")) + "\n")
    elif suffix == ".npy":
        content = io.BytesIO()
        np.save(content, trace)
        write_atomically(path, content.getvalue())
    else:
        raise ArgumentError(f"{path}: a trace is saved as .json (Posthoc's format) or .npy")
