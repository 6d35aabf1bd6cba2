"""Keeping to a plan in a world that strays from the simulator."""
