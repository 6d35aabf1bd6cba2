"""Ways in and out of gfcore: Numba, reinforcement learning and the official game."""
