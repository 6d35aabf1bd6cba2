"""Kernels of the reinforcement-learning environments."""
