# Only for other kernels: see distance_table.pxd.
