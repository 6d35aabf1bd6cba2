"""Plain twins of the searches, and seeded graphs to compare them on."""

import heapq
import math
from collections import defaultdict

import numpy as np
import pytest

from gfcore.graphs import Graph


def random_graph(seed, nodes=12, edges=30, diamonds=5, scattered=False, whole=True, one_way=False):
    """With loops, parallel edges, free edges and parts out of reach. `scattered` diamonds lie in many places."""
    random = np.random.default_rng(seed)
    sources, targets = random.integers(nodes, size=(2, edges))
    if one_way:
        targets = np.clip(sources + random.integers(-1, 5, edges), 0, nodes - 1)
    on_nodes, on_edges = [0] * nodes, [0] * edges
    for diamond in range(diamonds):
        for _ in range(random.integers(1, 4) if scattered else 1):
            places = on_edges if scattered and random.random() < 0.7 else on_nodes
            places[random.integers(len(places))] |= 1 << diamond
    costs = random.integers(0, 9, edges) if whole else random.random(edges) * 10
    positions = random.random((nodes, 2))
    return Graph.from_arrays(
        sources, targets, costs, positions=positions, node_diamonds=on_nodes, edge_diamonds=on_edges
    )


def complete_graph(seed, diamonds, skew=0.0, places=1):
    """A start and `places` points in a plane for each diamond, all joined. `skew` makes the costs lopsided."""
    random = np.random.default_rng(seed)
    points = random.random((diamonds * places + 1, 2)) * 1000
    sources, targets = np.nonzero(~np.eye(len(points), dtype=bool))
    costs = np.hypot(*(points[sources] - points[targets]).T) + skew * random.random(len(sources))
    held = [0, *(1 << place // places for place in range(diamonds * places))]
    return Graph.from_arrays(sources, targets, costs, positions=points, node_diamonds=held)


def lattice(side, blocked=None, **diamonds):
    """A square grid with steps to all eight neighbours, none of them into a `blocked` cell."""
    y, x = np.divmod(np.arange(side * side), side)
    sources, targets = [], []
    for dx, dy in [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]:
        inside = np.flatnonzero((x + dx >= 0) & (x + dx < side) & (y + dy >= 0) & (y + dy < side))
        sources.append(inside)
        targets.append(inside + dy * side + dx)
    sources, targets = np.concatenate(sources), np.concatenate(targets)
    keep = slice(None) if blocked is None else ~blocked[targets]
    return Graph.from_arrays(sources[keep], targets[keep], positions=np.column_stack([x, y]), **diamonds)


def cheapest_states(graph, start=None, taken=0):
    """Dijkstra's algorithm over (node, diamonds taken)."""
    held = graph.nodes["diamonds"].tolist()
    leaving = defaultdict(list)
    for source, target, cost, diamonds, *_ in graph.edges.tolist():
        leaving[source].append((target, cost, diamonds | held[target]))
    start = graph.start if start is None else start
    costs, queue = {}, [(0.0, start, taken | held[start])]
    while queue:
        cost, node, mask = heapq.heappop(queue)
        if (node, mask) not in costs:
            costs[node, mask] = cost
            for target, step, gain in leaving[node]:
                heapq.heappush(queue, (cost + step, target, mask | gain))
    return costs


def optimum(graph, start=None, taken=0, end=None):
    """The most diamonds, and the least cost of that many."""
    states = cheapest_states(graph, start, taken)
    count, cost = max(((mask & ~taken).bit_count(), -cost) for (at, mask), cost in states.items() if end in (None, at))
    return count, pytest.approx(-cost)


def least_cost_of(graph, count):
    return min(
        (cost for (_, mask), cost in cheapest_states(graph).items() if mask.bit_count() >= count), default=math.inf
    )


def outcome(route, taken=0):
    """The route's count and cost, once it has been checked to be the real walk that it claims to be."""
    edges = route.graph.edges[list(route.edges)]
    assert edges["source"].tolist() == list(route.nodes[:-1])
    assert edges["target"].tolist() == list(route.nodes[1:])
    assert route.cost == pytest.approx(edges["cost"].sum())
    held = route.graph.nodes["diamonds"][list(route.nodes)].tolist()
    met = [held[0], *(mask for pair in zip(edges["diamonds"].tolist(), held[1:], strict=True) for mask in pair)]
    order = [i for mask in met if mask for i in range(64) if (mask & ~taken) >> i & 1]
    assert route.diamonds == tuple(dict.fromkeys(order))
    assert 0 <= route.lower_bound <= route.cost
    return len(route.diamonds), route.cost
