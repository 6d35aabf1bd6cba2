"""C functions only: see legs.pxd."""
