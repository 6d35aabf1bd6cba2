"""The rectangle agent of Fischer's thesis (2015): a graph, any search through it, and a driver of thirteen rules."""

from gfcore.agents.thesis.agent import ThesisAgent

__all__ = ["ThesisAgent"]
