"""Plain twins of the map kernels, random maps for them, and a reader for MovingAI's benchmark files."""

import itertools

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from tests.shared import SHARED

MOVING_AI = ("arena", "brc000d", "maze512-32-9")


def read_moving_ai(name):
    """The map, true where solid, and each query's source, target and optimal cost."""
    path = SHARED / f"benchmarks/movingai/{name}.map"
    solid = ~np.isin([list(row) for row in path.read_text("ascii").splitlines()[4:]], list(".GS"))
    rows = [line.split()[4:] for line in path.with_suffix(".map.scen").read_text("ascii").splitlines()[1:] if line]
    return solid, [((int(a), int(b)), (int(c), int(d)), float(cost)) for a, b, c, d, cost in rows]


def random_map(random, largest=70):
    """Scattered cells and a few blocks, from nearly open to broken into many regions."""
    height, width = random.integers(1, largest, 2)
    solid = random.random((height, width)) < random.choice([0, 0.01, 0.1, 0.25, 0.4])
    for x, y, wide, high in random.integers(0, (width, height, 20, 20), (random.integers(6), 4)):
        solid[y : y + high, x : x + wide] = True
    solid[random.integers(height), random.integers(width)] = False
    return solid


def free_cells(solid, random, count):
    return [(x, y) for y, x in random.choice(np.argwhere(~solid), count).tolist()]


def distances(costs, source, diagonal=True):
    """The least cost from `source` to every cell, as an array of the map's shape."""
    is_open, number = np.pad(np.isfinite(costs), 1), np.arange(costs.size).reshape(costs.shape)
    y, x = np.nonzero(np.isfinite(costs))
    steps = []
    for dx, dy in itertools.product((-1, 0, 1), repeat=2):
        if (dx or dy) and (diagonal or not (dx and dy)):
            legal = is_open[y + 1 + dy, x + 1 + dx] & is_open[y + 1, x + 1 + dx] & is_open[y + 1 + dy, x + 1]
            target = y[legal] + dy, x[legal] + dx
            steps.append((np.hypot(dx, dy) * costs[target], number[y[legal], x[legal]], number[target]))
    lengths, sources, targets = map(np.concatenate, zip(*steps, strict=True))
    matrix = sparse.csr_array((lengths, (sources, targets)), shape=(costs.size, costs.size))
    return dijkstra(matrix, indices=number[source[::-1]]).reshape(costs.shape)


def unit_costs(solid):
    return np.where(solid, np.inf, 1.0)


def walked_cost(costs, positions):
    """The cost of a list of cells, each step of which must be legal."""
    x, y = np.asarray(positions, int).T
    assert x.min() >= 0 and y.min() >= 0
    assert (np.maximum(abs(np.diff(x)), abs(np.diff(y))) == 1).all()
    assert np.isfinite([costs[y[1:], x[:-1]], costs[y[:-1], x[1:]]]).all()
    return (np.hypot(np.diff(x), np.diff(y)) * costs[y[1:], x[1:]]).sum()


def nearest_way(reach, target):
    """The squared gap to `target` of the nearest cell with a finite `reach`, and the least cost of such a cell."""
    y, x = np.nonzero(np.isfinite(reach))
    gaps = (x - target[0]) ** 2 + (y - target[1]) ** 2
    return gaps.min(), reach[y, x][gaps == gaps.min()].min()
