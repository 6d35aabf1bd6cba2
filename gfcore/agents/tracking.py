"""The first name of `gfcore.control.Tracker`."""

from gfcore.control import Tracker

__all__ = ["Tracker"]
