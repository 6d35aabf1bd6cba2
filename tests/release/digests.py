"""Digests of graphs and of seeded runs, so that no change alters them by accident.

After changing one on purpose, rewrite its file, and say why in the commit:

    python -m tests.release.digests SUBJECT...
"""

import dataclasses
import hashlib
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import gfcore

FOLDER = Path(__file__).with_suffix("")
GENERATED_SEEDS = (1, 2, 3)
ROUGH = {"noise": 1, "lag": "game", "nudges": 0.3}
SOLVER_FRAMES = 60_000
AGENT_SECONDS = 15
GFCORE_AGENT = "gfcore,frames=100000,threads=1,repair_frames=600"

Digests = Iterator[tuple[str, str]]


def _hash(*parts: bytes) -> str:
    return hashlib.sha256(b"|".join(parts)).hexdigest()[:16]


def _graph_digest(graph: gfcore.Graph) -> str:
    """Field by field, so that neither the padding nor the order of a record's fields counts."""
    columns = [
        records[field].tobytes() for records in (graph.nodes, graph.edges) for field in sorted(records.dtype.names)
    ]
    return f"{len(graph.nodes)} nodes, {len(graph.edges)} edges, {_hash(b'%d' % graph.start, *columns)}"


def _run_digest(run: gfcore.Run) -> str:
    assert run.error is None, run.error
    return f"{run.diamonds} diamonds, {run.frames} frames, {_hash(run.circle.encode(), run.rectangle.encode())}"


def _graphs(world: str, numbers: range, **options: bool) -> Digests:
    levels = gfcore.load(world)
    for number in numbers:
        yield f"{world} {number}", _graph_digest(gfcore.build_graph(levels[number], **options))
    for seed in GENERATED_SEEDS:
        yield f"generated {seed}", _graph_digest(gfcore.build_graph(gfcore.generate(world, seed=seed), **options))


def _solver_runs() -> Digests:
    for world in ("rectangle", "circle", "cooperative"):
        for number, threads in ((1, 1), (4, 1), (7, 2)):
            run = gfcore.solve(gfcore.load(world)[number], frames=SOLVER_FRAMES, seed=number, threads=threads)
            yield f"{world} {number}, {threads} threads", _run_digest(run)


def _agent_runs(agent: str, *worlds: str, numbers: tuple[int, int, int] = (2, 5, 1)) -> Digests:
    conditions = {"exact": {}, "rough": ROUGH, "pymunk": {"engine": "pymunk"}}
    for world in worlds:
        for number, (name, options) in zip(numbers, conditions.items(), strict=True):
            level = gfcore.load(world)[number]
            run = gfcore.play(dataclasses.replace(level, time_limit=AGENT_SECONDS), agent, seed=number, **options)
            yield f"{world} {number}, {name}", _run_digest(run)


SUBJECTS: dict[str, Callable[[], Digests]] = {
    "graph-thesis": partial(_graphs, "rectangle", range(1, 13)),
    "graph-extended": partial(_graphs, "rectangle", range(1, 13), extended=True),
    "graph-circle": partial(_graphs, "circle", range(1, 13)),
    "graph-cooperative": partial(_graphs, "cooperative", range(1, 13)),
    "solver": _solver_runs,
    "agent-thesis": partial(_agent_runs, "thesis", "rectangle"),
    "agent-kim": partial(_agent_runs, "kim", "rectangle"),
    "agent-oonishi": partial(_agent_runs, "oonishi", "circle"),
    "agent-ucm": partial(_agent_runs, "ucm", "cooperative"),
    "agent-gfcore": partial(_agent_runs, GFCORE_AGENT, "rectangle", "circle", "cooperative"),
}


def recorded(subject: str) -> dict[str, str]:
    return json.loads((FOLDER / f"{subject}.json").read_text(encoding="utf-8"))


def record(subject: str) -> None:
    text = json.dumps(dict(SUBJECTS[subject]()), indent=1)
    (FOLDER / f"{subject}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    if not sys.argv[1:] or not set(sys.argv[1:]) <= set(SUBJECTS):
        sys.exit(f"name the subjects to record: {' '.join(SUBJECTS)}")
    for name in sys.argv[1:]:
        record(name)
