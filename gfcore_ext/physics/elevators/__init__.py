"""Frames of a level with elevators: a plain kernel around the same contact arithmetic."""
