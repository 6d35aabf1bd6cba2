"""C functions only: see steering.pxd."""
