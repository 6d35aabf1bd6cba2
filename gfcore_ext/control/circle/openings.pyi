"""C functions only: see openings.pxd."""
