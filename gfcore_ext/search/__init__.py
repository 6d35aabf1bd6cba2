"""Kernels that find routes through any graph."""
