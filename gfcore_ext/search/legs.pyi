# Only for other kernels: see legs.pxd.
