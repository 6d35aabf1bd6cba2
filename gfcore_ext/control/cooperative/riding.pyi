"""C functions only: see riding.pxd."""
