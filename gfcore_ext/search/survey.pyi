# Only for other kernels: see survey.pxd.
