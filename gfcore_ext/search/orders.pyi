# Only for other kernels: see orders.pxd.
