"""C functions only: see passing.pxd."""
