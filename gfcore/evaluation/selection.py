"""Turns the caller's agents, worlds, levels and seeds into checked and named lists."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gfcore.agents import AgentLike
from gfcore.agents.registry import agent_name
from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath
from gfcore.levels import Level, World, load, require_level

Agents = AgentLike | Iterable[AgentLike] | Mapping[str, AgentLike]
Worlds = StrPath | Iterable[StrPath] | Mapping[str, StrPath | Mapping[int, Level]] | Mapping[int, Level]

MAX_SEEDS = 100_000


def world_name(source: StrPath) -> str:
    return Path(source).stem


def name_worlds(worlds: Any) -> dict[str, Mapping[int, Level]]:
    if isinstance(worlds, Mapping) and all(isinstance(key, int) for key in worlds):
        return {world_name(getattr(worlds, "name", "world")): worlds}
    if isinstance(worlds, Mapping):
        return {
            str(name): world if isinstance(world, Mapping) else load(world, strict=False)
            for name, world in worlds.items()
        }
    listed = worlds if isinstance(worlds, Iterable) and not isinstance(worlds, str | os.PathLike) else [worlds]
    loaded = [source if isinstance(source, Mapping) else load(source, strict=False) for source in listed]
    return _distinct("worlds", [(world_name(getattr(world, "name", "world")), world) for world in loaded])


def name_agents(agents: Any) -> dict[str, AgentLike]:
    if isinstance(agents, Mapping):
        return {str(name): agent for name, agent in agents.items()}
    listed = agents if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    return _distinct("agents", [(agent_name(agent), agent) for agent in listed])


def _distinct(kind: str, named: list[tuple[str, Any]]) -> dict[str, Any]:
    names = [name for name, _ in named]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ArgumentError(f"two {kind} are both called {repeated[0]!r}")
    return dict(named)


def choose_levels(
    worlds: Mapping[str, Mapping[int, Level]], levels: Iterable[int] | None
) -> list[tuple[str, int, Level]]:
    wanted = None if levels is None else _whole_numbers("level", levels)
    chosen = []
    for name, world in worlds.items():
        faults = world.faults if isinstance(world, World) else {}
        for number in world if wanted is None else wanted:
            if number not in world and number not in faults:
                raise ArgumentError(f"{name} has no level {number}")
            chosen.append((name, number, require_level(world[number])))
    return chosen


def seed_list(seeds: int | Iterable[int]) -> list[int]:
    listed = seeds if isinstance(seeds, Iterable) else range(whole_number("seeds", seeds, 1, MAX_SEEDS))
    return _whole_numbers("seed", listed)


def _whole_numbers(name: str, values: Iterable[int]) -> list[int]:
    if not isinstance(values, Iterable):
        raise ArgumentError(f"{name}s must be a list of whole numbers, not {values!r}")
    return list(dict.fromkeys(whole_number(name, value) for value in values))
