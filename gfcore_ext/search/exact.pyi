# Only for other kernels: see exact.pxd.
