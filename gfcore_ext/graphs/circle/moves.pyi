"""C functions only: see moves.pxd."""
