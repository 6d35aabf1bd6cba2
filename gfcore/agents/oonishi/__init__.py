"""The circle agent of Oonishi and Iima (2017)."""

from gfcore.agents.oonishi.agent import OonishiAgent
from gfcore.agents.oonishi.table import Table

__all__ = ["OonishiAgent", "Table"]
