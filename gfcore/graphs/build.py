"""Chooses the builder for a level and a character."""

from collections.abc import Sequence

from gfcore.core.errors import ArgumentError, LevelError
from gfcore.graphs.graph import Graph
from gfcore.graphs.rectangle import build_rectangle_graph, build_rectangle_graphs
from gfcore.levels.model import Character, Level, require_level


def build_graph(level: Level, character: Character | None = None, *, extended: bool = False) -> Graph:
    """Build the graph of a level for `character`: "rectangle", "circle" or "both". The default is the level's track.

    The rectangle's graph is the thesis's, unless `extended` asks for the one with the moves that the thesis lacks.
    """
    character = _playing(level, character)
    if character == "rectangle" and not extended:
        return build_rectangle_graph(level)
    # The other builders need the physics, which someone who only plans for the rectangle should not wait for.
    if character == "rectangle":
        from gfcore.graphs.extended import build_extended_graph

        return build_extended_graph(level)
    if extended:
        raise ArgumentError(f"only the rectangle has an extended graph, and this one is for {character!r}")
    if character == "circle":
        from gfcore.graphs.circle import build_circle_graph

        return build_circle_graph(level)
    from gfcore.graphs.cooperative import build_cooperative_graph

    return build_cooperative_graph(level)


def build_graphs(levels: Sequence[Level], character: Character | None = None, *, extended: bool = False) -> list[Graph]:
    """`build_graph` for each level."""
    if not extended and all(_playing(level, character) == "rectangle" for level in levels):
        return build_rectangle_graphs(levels)
    return [build_graph(level, character, extended=extended) for level in levels]


def _playing(level: Level, character: Character | None) -> Character:
    require_level(level).require_static()
    if character is None:
        character = level.track
    elif not isinstance(character, str) or character not in ("rectangle", "circle", "both"):
        raise ArgumentError(f'character must be "rectangle", "circle" or "both", not {character!r}')
    if character != "circle" and not level.has_rectangle:
        raise LevelError("this level has no rectangle")
    if character != "rectangle" and not level.has_circle:
        raise LevelError("this level has no circle")
    return character
