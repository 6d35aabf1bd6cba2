"""C functions only: see errands.pxd."""
