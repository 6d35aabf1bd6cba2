# Only for other kernels: see layers.pxd.
