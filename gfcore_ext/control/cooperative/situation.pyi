"""C functions only: see situation.pxd."""
