"""C functions only: see physics.pxd."""
