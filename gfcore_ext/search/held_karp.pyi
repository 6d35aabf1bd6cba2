# Only for other kernels: see held_karp.pxd.
