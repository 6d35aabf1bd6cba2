"""C functions only: see circle_moves.pxd."""
