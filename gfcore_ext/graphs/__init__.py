"""Kernels that build and hold graphs."""
