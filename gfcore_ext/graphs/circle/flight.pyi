"""The C functions are in flight.pxd."""

TOP_SPEED: int
ACCELERATION: int
SPIN_UP: int
