"""C functions only: see leaps.pxd."""
