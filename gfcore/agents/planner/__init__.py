"""gfcore's own agent: it plays the solver's plan, and mends it when the game strays."""

from gfcore.agents.planner.agent import GfcoreAgent

__all__ = ["GfcoreAgent"]
