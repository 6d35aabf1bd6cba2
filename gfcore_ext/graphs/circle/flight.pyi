"""C functions only: see flight.pxd."""
