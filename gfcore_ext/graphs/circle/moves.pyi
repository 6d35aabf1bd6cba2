"""The C functions are in moves.pxd."""

ROLL: int
JUMP: int
FALL: int
