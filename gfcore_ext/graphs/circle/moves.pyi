"""The C functions are in moves.pxd."""

ROLL: int
JUMP: int
FALL: int
DOUBLE_JUMP: int
SECOND_JUMP_FRAMES: int
