"""State estimation, and the feedback controllers that carry out plans."""

from gfcore.control.tracker import Tracker

__all__ = ["Tracker"]
