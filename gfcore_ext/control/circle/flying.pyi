"""C functions only: see flying.pxd."""
