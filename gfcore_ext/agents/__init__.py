"""Kernels of the agents."""
