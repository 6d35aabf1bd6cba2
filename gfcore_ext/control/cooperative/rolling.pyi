"""C functions only: see rolling.pxd."""
