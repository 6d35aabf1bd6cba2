"""C functions only: see takeoff.pxd."""
