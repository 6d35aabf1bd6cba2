"""Turns a name into an agent, importing its module only then."""

import functools
import inspect
from collections.abc import Callable
from typing import cast

from gfcore.agents.protocol import Agent
from gfcore.core.errors import ArgumentError
from gfcore.core.names import import_named, split_options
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
    name, options = split_options("agent", agent)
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
    if not all(name.partition(":")):
        raise ArgumentError(f"unknown agent {name!r}: use {', '.join(BUILT_IN)} or module:Class")
    return cast(AgentFactory, import_named("agent", name))


def _with_options(name: str, factory: AgentFactory, options: dict[str, object]) -> AgentFactory:
    try:
        inspect.signature(factory).bind(**options)
    except TypeError as error:
        raise ArgumentError(f"agent {name!r}: {error}") from error
    return functools.partial(factory, **options)
