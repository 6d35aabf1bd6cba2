# Only for other kernels and Numba: see heuristics.pxd.
