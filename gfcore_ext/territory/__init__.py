"""Kernels of the territory game."""
