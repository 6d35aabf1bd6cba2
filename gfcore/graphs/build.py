"""Chooses the builder for a level and a character."""

from collections.abc import Sequence
from typing import Literal

from gfcore.core.checks import one_of
from gfcore.core.errors import ArgumentError
from gfcore.graphs.graph import Graph
from gfcore.graphs.rectangle import build_rectangle_graph, build_rectangle_graphs
from gfcore.levels.model import Character, Level, require_level

Track = Character | Literal["cooperative"]
TRACKS: tuple[Track, ...] = ("rectangle", "circle", "both", "cooperative")


def build_graph(level: Level, character: Track | None = None, *, extended: bool = False) -> Graph:
    """Build the graph on which a level's routes are found.

    Args:
        level: The level to build for.
        character: "rectangle", "circle", or "both" (also spelt "cooperative"). The default is the level's track.
        extended: For the rectangle, build the graph that follows the physics in place of the thesis's.

    Returns:
        The graph. Its costs are pixels if it is the thesis's, and otherwise seconds.

    Raises:
        ArgumentError: The character is unknown, or is not the rectangle though `extended` is set.
        LevelError: The level lacks the character, or has moving parts.

    Example:
        >>> import gfcore
        >>> level = gfcore.Level(rectangle=(100, 710), diamonds=[(600, 700)])
        >>> gfcore.build_graph(level).diamond_count
        1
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


def build_graphs(levels: Sequence[Level], character: Track | None = None, *, extended: bool = False) -> list[Graph]:
    """`build_graph` for each level."""
    if not extended and all(_playing(level, character) == "rectangle" for level in levels):
        return build_rectangle_graphs(levels)
    return [build_graph(level, character, extended=extended) for level in levels]


def _playing(level: Level, character: Track | None) -> Character:
    require_level(level).require_static()
    character = level.track if character is None else one_of("character", character, TRACKS)
    playing: Character = "both" if character == "cooperative" else character
    level.require_characters(playing)
    return playing
