# Only for other kernels: see site_dp.pxd.
