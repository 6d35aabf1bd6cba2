"""Levels that each need one of the circle's jumps in the air."""

from gfcore.graphs.circle import Kind
from gfcore.levels import Level, Obstacle

AIR_JUMP_LEVELS = {
    # A ledge above the top of a jump.
    Kind.DOUBLE_JUMP: Level(circle=(100, 720), obstacles=[Obstacle(800, 400, 440, 360)], diamonds=[(1100, 340)]),
    # A diamond behind a wall that hangs over the platform's edge.
    Kind.LATE_JUMP: Level(
        circle=(100, 220), obstacles=[Obstacle(40, 260, 240, 40), Obstacle(40, 40, 232, 130)], diamonds=[(380, 60)]
    ),
    # A shelf too high to jump to, and a ledge under it on which the circle has no room to stand.
    Kind.BOUNCE_JUMP: Level(
        circle=(1000, 720), obstacles=[Obstacle(40, 480, 300, 30), Obstacle(40, 240, 260, 200)], diamonds=[(520, 150)]
    ),
}
