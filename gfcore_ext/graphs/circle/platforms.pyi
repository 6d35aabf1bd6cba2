"""C functions only: see platforms.pxd."""
