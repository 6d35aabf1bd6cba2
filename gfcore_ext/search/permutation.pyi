# Only for other kernels: see permutation.pxd.
