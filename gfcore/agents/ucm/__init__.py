"""The cooperative agent of Almagro and Llamas (2023), with rehearsals on the simulator in place of its rule lists."""

from gfcore.agents.ucm.agent import UcmAgent

__all__ = ["UcmAgent"]
