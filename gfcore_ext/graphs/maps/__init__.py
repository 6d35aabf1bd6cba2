"""Kernels for maps of any size that are given cell by cell."""
