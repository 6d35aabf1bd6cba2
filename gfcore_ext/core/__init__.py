"""Inline utilities that kernels cimport: bits, clock, heap and random numbers."""
