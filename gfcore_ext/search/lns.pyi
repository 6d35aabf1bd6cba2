# Only for other kernels: see lns.pxd.
