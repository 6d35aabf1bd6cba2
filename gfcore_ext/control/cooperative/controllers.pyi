"""C functions only: see controllers.pxd."""
