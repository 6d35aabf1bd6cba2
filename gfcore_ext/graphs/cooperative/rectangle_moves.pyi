"""C functions only: see rectangle_moves.pxd."""
