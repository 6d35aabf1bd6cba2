# Only for other kernels: see multipliers.pxd.
