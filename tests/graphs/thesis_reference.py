"""The thesis's rectangle graph, a pixel at a time."""

import math

import numpy as np

from gfcore.levels import Level, Obstacle

PAD = 200


def random_level(seed, obstacles=8, diamonds=4):
    """Boxes on a coarse lattice, so that they touch and line up; some pass the screen's edge."""
    random = np.random.default_rng(seed)
    step = (8, 40, 1)[seed % 3]
    boxes = [
        Obstacle(
            *(int(v) // step * step for v in random.integers((0, 80, 40, 40), (1200, 780, 500, 160))), blocks=blocks
        )
        for blocks in random.choice(["both", "both", "rectangle", "circle"], obstacles).tolist()
    ]
    start, *points = [tuple(p) for p in random.integers((41, 41), (1240, 760), (diamonds + 1, 2)).tolist()]
    return Level(rectangle=start, diamonds=tuple(points), obstacles=tuple(boxes))


def paint(level):
    """True where free. It reaches PAD past the right and the bottom, which negative indices also land in."""
    free = np.zeros((800 + PAD, 1280 + 3 * PAD), bool)
    free[40:760, 40:1240] = True
    for left, top, right, bottom in corners(level):
        free[top : bottom + 1, left : right + 1] = False
    return free


def corners(level):
    boxes = [box for box in level.obstacles if box.blocks != "circle"]
    return [(int(b.left), int(b.top), int(b.left) + b.width - 1, int(b.top) + b.height - 1) for b in boxes]


def line(x0, y0, x1, y1):
    steps = max(abs(x1 - x0), abs(y1 - y0), 1)
    along = np.arange(steps + 1)
    return [a + np.sign(b - a) * ((2 * along * abs(b - a) + steps - 1) // (2 * steps)) for a, b in ((x0, x1), (y0, y1))]


def place_nodes(level, free):
    def landing(x, y):
        return x, y + max(int(free[y:, x].argmin()) - 1, 0)

    nodes = [(*landing(*map(int, level.rectangle)), False)]

    def add_if_new(x, y):
        if (x, y, False) not in nodes:
            nodes.append((x, y, False))

    for left, top, right, _ in corners(level):
        for column, outside in ((left, left - 1), (right, right + 1)):
            if free[top - 1, column] and free[top - 1, outside] and free[top, outside]:
                nodes.append((outside, top - 1, False))
                add_if_new(*landing(outside, top - 1))
            elif free[top - 1, column] and not free[top - 1, outside] and not free[top, outside]:
                add_if_new(column, top - 1)
    for x, y in (map(int, diamond) for diamond in level.diamonds):
        ground = landing(x, y)
        nodes += [(*ground, True)] if ground[1] - y <= 79 else [(x, y, True), (*ground, False)]
    return nodes


def longest_run(cells):
    return int(np.diff(np.flatnonzero(~np.r_[False, cells, False])).max()) - 1


def shape_between(free, wide, source, target):
    (x0, y0, from_diamond), (x1, y1, to_diamond) = source, target
    if (x0, y0) == (x1, y1):
        return 0
    if y0 == y1:
        columns = np.arange(x0, x1, np.sign(x1 - x0))
        gap = longest_run(free[y0 + 1, columns])
        if gap > 200 or (gap and gap + 5 >= len(columns)):
            return 0
        return next(
            (shape for shape, h in ((1, 100), (2, 50)) if y0 >= h and free[y0 - h + 1 : y0 + 1, columns].all()), 0
        )
    if x0 == x1:
        clear = free[np.arange(y0, y1, np.sign(y1 - y0))].all(axis=0)
        if y0 - y1 > (199 if to_diamond else 75):
            return 0
        widths = ((1, 100), (3, 50)) if y0 - y1 <= 100 else ((3, 50),)
        return next((s for s, w in widths if clear[x0 : x0 + w].all() or clear[x0 - np.arange(w)].all()), 0)
    xs, ys = line(x0, y0, x1, y1)
    return int(y1 > y0 and not from_diamond and not to_diamond and wide[ys, xs].all())


def thesis_graph(level):
    """The nodes as (x, y, is a diamond), and the edges as (source, target, shape, length)."""
    free = paint(level)
    labels = np.cumsum(~free.ravel())
    wide = free & (np.bincount(labels)[labels] > 99).reshape(free.shape)
    nodes = place_nodes(level, free)
    indices = range(len(nodes))

    def link(pairs, plain=None):
        seen = [(x, y, diamond and i != plain) for i, (x, y, diamond) in enumerate(nodes)]
        return {(a, b): shape for a, b in pairs if (shape := shape_between(free, wide, seen[a], seen[b]))}

    def length(a, b):
        return int(math.dist(nodes[a][:2], nodes[b][:2]))

    edges = link((a, b) for a in indices for b in indices)
    falls = {a for a, b in edges if nodes[a][0] == nodes[b][0] and nodes[a][1] < nodes[b][1]}
    for a, b in list(edges):
        if nodes[a][0] != nodes[b][0] and nodes[a][1] != nodes[b][1] and {a, b} <= falls and length(a, b) < 150:
            del edges[a, b]
    for diamond in (i for i in indices if nodes[i][2]):
        if all(b != diamond for _, b in edges):
            edges |= link(((a, diamond) for a in indices), diamond)
        if all(a != diamond for a, _ in edges):
            edges |= link(((diamond, b) for b in indices), diamond)
    return nodes, [(a, b, shape, length(a, b)) for (a, b), shape in sorted(edges.items())]
