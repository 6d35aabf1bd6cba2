# Only for other kernels: see trace.pxd.
