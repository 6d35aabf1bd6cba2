"""The C functions are in moves.pxd."""

ROLL: int
JUMP: int
FALL: int
DOUBLE_JUMP: int
LATE_JUMP: int
BOUNCE_JUMP: int
LATE_JUMP_FRAMES: int
SECOND_JUMP_FRAMES: int
