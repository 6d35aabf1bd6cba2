"""The agent protocol, the game loop, and the agents."""

from gfcore.agents.loop import play
from gfcore.agents.protocol import Agent, Decision
from gfcore.agents.registry import BUILT_IN, AgentLike, make_agent

__all__ = ["BUILT_IN", "Agent", "AgentLike", "Decision", "make_agent", "play"]
