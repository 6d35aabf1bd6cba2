"""Turns a name into an agent, importing its module only then."""

import functools
import importlib
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

from gfcore.agents.protocol import Agent
from gfcore.core.errors import ArgumentError
from gfcore.levels.model import Level

AgentFactory = Callable[[], Agent]
AgentLike = str | Agent | AgentFactory

BUILT_IN = {
    "thesis": "gfcore.agents.thesis:ThesisAgent",
    "kim": "gfcore.agents.kim:KimAgent",
    "oonishi": "gfcore.agents.oonishi:OonishiAgent",
    "ucm": "gfcore.agents.ucm:UcmAgent",
    "gfcore": "gfcore.agents.planner:GfcoreAgent",
}


def make_agent(agent: AgentLike) -> Agent:
    """Return `agent` itself, or a new one from a built-in name, `module:Class`, a class or another factory.

    A name may go on with arguments for the constructor, as in `thesis,method=mcts,iterations=1000`.
    """
    found = find_agent(agent)
    return _checked(found if _is_instance(found) else cast(AgentFactory, found)())


def find_agent(agent: AgentLike) -> Agent | AgentFactory:
    """Resolve a name without running the agent's constructor."""
    if not isinstance(agent, str):
        return _checked(agent) if inspect.isclass(agent) or not callable(agent) else agent
    name, *options = (part.strip() for part in agent.split(","))
    found = _import(BUILT_IN.get(name, name))
    if inspect.isclass(found) or not callable(found):
        _checked(found)
    return _with_options(name, cast(AgentFactory, found), options) if options else found


def definition(agent: Agent | AgentFactory) -> object:
    """The class, function or instance behind an agent, without its options."""
    return agent.func if isinstance(agent, functools.partial) else agent


def agent_name(agent: AgentLike) -> str:
    """What to call `agent` in results."""
    return agent if isinstance(agent, str) else str(getattr(agent, "__name__", type(agent).__name__))


def can_play(agent: Agent | AgentFactory, level: Level) -> bool:
    """Whether the level is on one of the agent's `tracks`. An agent that names none plays them all."""
    return level.track in getattr(definition(agent), "tracks", (level.track,))


def _is_instance(agent: object) -> bool:
    return isinstance(agent, Agent) and not inspect.isclass(agent)


def _checked(agent: object) -> Agent:
    if not isinstance(agent, Agent):
        raise ArgumentError(
            f"{agent!r} is not an agent: it needs the methods setup(level, time_limit, seed) and act(sensors)"
        )
    return agent


def _import(name: str) -> Agent | AgentFactory:
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise ArgumentError(f"unknown agent {name!r}: use {', '.join(BUILT_IN)} or module:Class")
    # A console script, unlike `python -m`, does not look in the current folder, where a user's agent usually is.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return cast(AgentFactory, getattr(importlib.import_module(module), attribute))
    except Exception as error:
        raise ArgumentError(f"cannot load agent {name!r}: {type(error).__name__}: {error}") from error


def _with_options(name: str, factory: AgentFactory, options: list[str]) -> AgentFactory:
    if bad := [option for option in options if "=" not in option]:
        raise ArgumentError(f"agent {name!r}: write options as name=value, not {bad[0]!r}")
    arguments = {key: _value(text) for key, _, text in (option.partition("=") for option in options)}
    try:
        inspect.signature(factory).bind(**arguments)
    except TypeError as error:
        raise ArgumentError(f"agent {name!r}: {error}") from error
    return functools.partial(factory, **arguments)


def _value(text: str) -> object:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text
