# Only for other kernels: see sites.pxd.
