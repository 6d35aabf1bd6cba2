# Only for other kernels: see ending.pxd.
