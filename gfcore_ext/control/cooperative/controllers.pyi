"""C functions only: see pilot.pxd."""
