"""Seeded levels and moves that crowd the characters against walls, corners and each other."""

import random
from dataclasses import dataclass, replace

from gfcore.levels import Elevator, Level, Obstacle

FLOOR, OUT_OF_REACH = 760, (640, -300)
CIRCLE_MOVES, RECTANGLE_MOVES = "01234", "05678"
HEADINGS = {"down": (0, 1), "up": (0, -1), "left": (-1, 0), "right": (1, 0)}


@dataclass(frozen=True)
class Scene:
    level: Level
    circle: str
    rectangle: str


def held_moves(rng, frames, codes, weights):
    """Random moves, held for one frame or for many, with now and then a fast alternation of two."""
    moves = ""
    while len(moves) < frames:
        pattern = "".join(rng.choices(codes, weights, k=rng.choice((1, 1, 1, 2))))
        moves += pattern * rng.choice((1, 2, 5, 9, 16, 25, 45))
    return moves[:frames]


def walls(rng):
    """One or both characters beside a side wall, mostly pushing into it."""
    left = rng.random() < 0.5
    near, far = (x if left else 1280 - x for x in (rng.randint(85, 130), rng.randint(215, 280)))
    first, second = rng.sample(("circle", "rectangle"), 2)
    starts = {first: (near, rng.randint(600, 715))}
    if rng.random() < 0.4:
        starts[second] = (far, rng.randint(600, 710))
    push = (6, 1) if left else (1, 6)
    return starts, [], (1, *push, 3, 0.4), (1, *push, 2, 2)


def corners(rng):
    """A fall onto the edges of steps and ledges, some of them at one height."""
    x, top = rng.randint(300, 900), rng.randint(560, 700)
    obstacles = [Obstacle(x - 200, top, 200, rng.choice((16, 41, FLOOR - top)))]
    for _ in range(rng.randint(1, 4)):
        y = rng.choice((top, rng.randint(top, 750)))
        obstacles.append(Obstacle(x + rng.randint(-20, 200), y, rng.randint(8, 130), rng.randint(8, 90), _blocks(rng)))
    return (
        _alone(rng, x + rng.randint(-30, 45), top - rng.randint(45, 140)),
        obstacles,
        (1, 3, 3, 2, 0.4),
        (1, 3, 4, 2, 2),
    )


def morphing(rng):
    """The rectangle changing shape between posts, under a roof or on a ledge that tips it over."""
    x, drop = rng.randint(300, 900), rng.choice((0, 0, 60, 150))
    ground = FLOOR - drop
    obstacles = [
        Obstacle(x - rng.randint(90, 150), ground - rng.randint(20, 200), 35, 200, _blocks(rng)),
        Obstacle(x + rng.randint(55, 130), ground - rng.randint(20, 200), 35, 200, _blocks(rng)),
        Obstacle(x - rng.randint(0, 150), ground - rng.randint(135, 230), 180, 30, _blocks(rng)),
    ]
    obstacles = rng.sample(obstacles, rng.randint(1, 3))
    if drop:
        obstacles.append(Obstacle(x - 150, ground, rng.randint(130, 190), 24))
    return {"rectangle": (x, ground - rng.randint(42, 54))}, obstacles, (1, 0, 0, 0, 0), (1, 2, 2, 5, 4)


def growing(rng):
    """The circle growing in a gap, under a roof or on the rectangle."""
    x, gap = rng.randint(300, 900), rng.randint(38, 70)
    obstacles = [
        Obstacle(x - gap - 40, rng.randint(600, 745), 40, 160, _blocks(rng)),
        Obstacle(x + gap, rng.randint(600, 745), 40, 160, _blocks(rng)),
        Obstacle(x - 100, rng.randint(520, 640), 200, 30, _blocks(rng)),
    ]
    starts = {"circle": (x, 716)}
    if rng.random() < 0.3:
        starts, obstacles = {"circle": (x, 610), "rectangle": (x + rng.randint(-30, 30), 710)}, obstacles[:1]
    return starts, rng.sample(obstacles, rng.randint(1, len(obstacles))), (1, 2, 2, 2, 4), (2, 1, 1, 2, 2)


def touching(rng):
    """One character on top of the other, or the two pushing against each other."""
    x = rng.choice((110, 1170, rng.randint(300, 900), rng.randint(300, 900)))
    inwards = 1 if x < 640 else -1
    obstacles = [Obstacle(x - 100, rng.randint(380, 500), 240, 31, _blocks(rng))] * rng.randint(0, 1)
    if rng.random() < 0.65:
        lower, upper = ("rectangle", "circle") if rng.random() < 0.75 else ("circle", "rectangle")
        starts = {lower: (x, 712), upper: (x + inwards * rng.randint(0, 45), rng.randint(580, 620))}
        return starts, obstacles, (3, 1, 1, 2, 0.6), (2, 1, 1, 4, 3)
    starts = {"rectangle": (x, 710), "circle": (x + inwards * rng.randint(88, 130), 718)}
    towards = (5, 1)[::inwards]
    return starts, obstacles, (1, *towards, 1, 0.6), (1, *towards[::-1], 2, 3)


KINDS = (walls, corners, morphing, growing, touching)


def scene(seed, frames=400):
    """Return the scene of this seed. Consecutive seeds go through the kinds in turn."""
    rng = random.Random(seed)
    starts, obstacles, circle_weights, rectangle_weights = KINDS[seed % len(KINDS)](rng)
    x, y = next(iter(starts.values()))
    diamonds = [(x + rng.randint(-200, 200), y - rng.randint(0, 220)) for _ in range(rng.randint(0, 3))]
    # Far obstacles are never touched, but take the sort of the shapes' ends past its insertion-sort size.
    scenery = [
        Obstacle(rng.randrange(40, 1200, 40), rng.choice((40, 80)), 80, 40) for _ in range(rng.choice((0, 2, 9)))
    ]
    if rng.random() < 0.2:
        starts = {name: (x + rng.random(), y - rng.random()) for name, (x, y) in starts.items()}
        obstacles = [Obstacle(o.x + rng.random(), o.y + 0.25, o.width, o.height, o.blocks) for o in obstacles]
    level = Level(
        **starts,
        diamonds=diamonds if diamonds and rng.random() < 0.15 else [*diamonds, OUT_OF_REACH],
        obstacles=obstacles + scenery,
        time_limit=rng.choice((2, 60, 60, 60, 60, None, None, None)),
    )
    circle = held_moves(rng, frames, CIRCLE_MOVES, circle_weights)
    return Scene(level, circle, held_moves(rng, frames, RECTANGLE_MOVES, rectangle_weights))


def elevator_scene(seed, frames=400):
    """The scene of this seed, with elevators that come at its characters from any side."""
    plain, rng = scene(seed, frames), random.Random(-seed)
    elevators = []
    for _ in range(rng.randint(1, 3)):
        blocks = rng.choice([name for name in ("circle", "rectangle") if getattr(plain.level, f"has_{name}")])
        (x, y), (direction, (dx, dy)) = getattr(plain.level, blocks), rng.choice(list(HEADINGS.items()))
        width, height, gap, path = rng.randint(20, 200), rng.randint(20, 120), rng.randint(52, 90), rng.randint(5, 160)
        x += rng.uniform(-30, 30) * abs(dy) - dx * (gap + width / 2) - width / 2
        y += rng.uniform(-30, 30) * abs(dx) - dy * (gap + height / 2) - height / 2
        corners = [round(value, 1) for value in (x, y, x + dx * path, y + dy * path)]
        needed, repeats = rng.choice((0, 0, 0, 1)), rng.random() < 0.7
        elevators.append(Elevator(*corners[:2], width, height, *corners[2:], direction, blocks, needed, repeats))
    return replace(plain, level=replace(plain.level, elevators=elevators))


def _alone(rng, x, y):
    return {rng.choice(("circle", "rectangle", "rectangle")): (x, y)}


def _blocks(rng):
    return rng.choice(("both", "both", "both", "circle", "rectangle"))
