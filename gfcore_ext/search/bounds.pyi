# Only for other kernels: see bounds.pxd.
