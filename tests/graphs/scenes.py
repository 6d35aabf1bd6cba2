"""Small levels that each need one kind of teamwork."""

from gfcore.graphs.cooperative import WAITS, Kind
from gfcore.levels import Level, Obstacle


def scene(circle, rectangle, diamonds, *obstacles):
    return Level(circle=circle, rectangle=rectangle, diamonds=diamonds, obstacles=obstacles, time_limit=45)


def step_up(rise):
    """A step, and on it a diamond behind a wall that only the rectangle passes."""
    step, wall = Obstacle(800, 760 - rise, 440, rise), Obstacle(1000, 40, 32, 720 - rise, "circle")
    return scene((100, 720), (300, 710), [(1150, 720 - rise)], step, wall)


LIFT = scene((200, 720), (900, 710), [(640, 170)])
TILT = step_up(48)
BOOSTED_TILT = step_up(120)

# The circle falls through these floors, and cannot jump back from the ground on to the rectangle.
FERRY = scene(
    (200, 200),
    (200, 290),
    [(1100, 90)],
    Obstacle(40, 340, 500, 32, "rectangle"),
    Obstacle(644, 340, 596, 32, "rectangle"),
    Obstacle(400, 40, 400, 150),
)

# The gap is too wide to tip over, and only the circle has a floor in it.
BOOSTED_CROSS = scene(
    (700, 470),
    (160, 350),
    [(1160, 360)],
    Obstacle(40, 400, 440, 32),
    Obstacle(820, 400, 420, 32),
    Obstacle(40, 530, 1200, 32, "circle"),
    Obstacle(1000, 40, 32, 360, "circle"),
)

DROP = scene((1100, 400), (200, 400), [(640, 720)], Obstacle(40, 460, 560, 32), Obstacle(664, 460, 576, 32))

# Each diamond is in a pocket, behind the character that cannot enter it.
SWAP = scene(
    (760, 720),
    (560, 710),
    [(100, 720), (1180, 720)],
    Obstacle(200, 40, 32, 720, "rectangle"),
    Obstacle(1040, 40, 32, 720, "circle"),
)

# The shaft takes only an upright jump, which a rectangle that waited at the landing would block.
SHAFT = scene(
    (300, 720),
    (900, 510),
    [(640, 110)],
    Obstacle(40, 560, 1200, 32, "rectangle"),
    Obstacle(40, 40, 520, 456),
    Obstacle(720, 40, 100, 456),
)


def kinds_along(graph, route):
    moves = [move for edge in route.edges for move in graph.edges[edge][["circle_move", "rectangle_move"]].item()]
    return [Kind(graph.info.moves["kind"][move]) for move in moves if move != WAITS]
