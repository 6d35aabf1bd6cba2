"""Kernels for the cooperative track: its places and moves, the joint graph, and the controllers that play it."""
