# Only for other kernels: see sweeps.pxd.
