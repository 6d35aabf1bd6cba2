"""C functions only: see flights.pxd."""
