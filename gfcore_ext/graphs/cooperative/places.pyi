"""C functions only: see places.pxd."""
