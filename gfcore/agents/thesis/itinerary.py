"""Reads the legs off a route through the thesis's graph or the extended one."""

from collections.abc import Sequence
from typing import NamedTuple

from gfcore.agents.thesis import legs
from gfcore.agents.thesis.body import CREEP_SPEED, FLAT, HIGH, SQUARE, TALL, sign
from gfcore.agents.thesis.legs import Leg
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.graphs import Graph
from gfcore.graphs.extended import Kind
from gfcore.graphs.rectangle import Direction, Shape
from gfcore.levels.model import Point

HIGHEST_REACH = 200
LANDING_TOLERANCE = 16


class Itinerary:
    """The legs of a route so far, and the stretch and the diamonds that the rectangle will have after them."""

    def __init__(self, terrain: Terrain, diamonds: Sequence[Point], stretch: Stretch, taken: int) -> None:
        self.terrain, self.diamonds, self.stretch, self.taken = terrain, diamonds, stretch, taken
        self.legs: list[Leg] = []

    def add(self, leg: Leg, edge: int | None, in_flight: int = 0) -> None:
        leg.edge, leg.aims = edge, tuple(sorted(self._claim(in_flight), key=lambda aim: aim[1][1]))
        self.legs.append(leg)
        self.stretch = leg.target

    def take(self, diamonds: int, edge: int | None, x: float | None = None, height: float = 0) -> None:
        for bit, place in self._claim(diamonds):
            self.add(legs.take(self.terrain, self.stretch, bit, place, place[0] if x is None else x, height), edge)

    def _claim(self, diamonds: int) -> list[tuple[int, Point]]:
        fresh, self.taken = diamonds & ~self.taken, self.taken | diamonds
        return [(1 << index, place) for index, place in enumerate(self.diamonds) if fresh >> index & 1] if fresh else []


def follow_extended(itinerary: Itinerary, graph: Graph, edges: Sequence[int]) -> None:
    """Each edge but a slide is a leg already."""
    terrain = itinerary.terrain
    for index in edges:
        source, target, _, in_flight, speed, kind, height = graph.edges[index].item()
        x = graph.nodes[source].item()[0]
        target_x, _, diamonds, target_stretch, reach = graph.nodes[target].item()
        here, there = itinerary.stretch, terrain.stretches[target_stretch]
        near_target = (target_x - LANDING_TOLERANCE, target_x + LANDING_TOLERANCE)
        if kind == Kind.TIP:
            itinerary.add(legs.tip(terrain, here, there, sign(target_x - x)), index)
        elif kind == Kind.LEAP:
            leg = legs.leap(terrain, here, there, sign(speed), height)
            if obstructed := terrain.has_ground_between(here, there, *_widened(x, target_x)):
                leg.landing = near_target
            if obstructed or in_flight or leg.least_speed > abs(speed) or _turns_back(here, there, leg.side):
                leg.least_speed, leg.top_speed = 0.9 * abs(speed), abs(speed)  # only the graph's own flight will do
            itinerary.add(leg, index, in_flight)
        elif kind == Kind.DROP and source == graph.start:
            if in_flight or there != here:
                itinerary.add(legs.fall(x, there), index, in_flight)
        elif kind == Kind.DROP and (gap := terrain.gap_between(here, x - 4, x + 4)):
            leg = legs.drop(here, gap, there)
            if abs(target_x - x) > LANDING_TOLERANCE:
                leg.shaft, leg.landing = False, near_target
            itinerary.add(leg, index, in_flight)
        itinerary.stretch = there
        itinerary.take(diamonds, index, target_x, reach)


class _Departure(NamedTuple):
    """The edge by which a route through the thesis's graph leaves the ground."""

    edge: int
    x: float
    shape: int
    direction: int


def follow_thesis(itinerary: Itinerary, graph: Graph, edges: Sequence[int]) -> None:
    """Edges along one stretch need no leg. Those from one stretch to another, by any nodes in the air, become one."""
    terrain = itinerary.terrain
    itinerary.take(int(graph.nodes["diamonds"][graph.start]), None)
    departure, in_flight = None, 0
    for index in edges:
        source, target, _, _, shape, direction = graph.edges[index].item()
        x, y, diamonds, *_ = graph.nodes[target].item()
        there = terrain.nearest_stretch(x, y + 1)
        if there is None and diamonds and 0 < itinerary.stretch.ground - y <= HIGHEST_REACH:
            itinerary.take(diamonds, index)
            continue
        departure = departure or _Departure(index, graph.nodes[source].item()[0], shape, direction)
        if there is None:
            in_flight |= diamonds
            there = terrain.stretch_below(x, y, SQUARE / 2) if index == edges[-1] else None
        if there is None:
            continue
        if there.ground > itinerary.stretch.ground:
            itinerary.add(_descent(terrain, itinerary.stretch, there, departure, x), departure.edge, in_flight)
        while itinerary.stretch != there:
            itinerary.add(_next_tip(terrain, itinerary.stretch, there, x), departure.edge)
        itinerary.take(diamonds, index)
        departure, in_flight = None, 0


def _next_tip(terrain: Terrain, here: Stretch, there: Stretch, x: float) -> Leg:
    if there.ground < here.ground:
        return legs.tip(terrain, here, there, sign(there.middle - x))
    side = sign(there.first - here.first)
    return legs.tip(terrain, here, terrain.stretches[terrain.stretches.index(here) + side], side)


def _descent(terrain: Terrain, here: Stretch, there: Stretch, departure: _Departure, x: float) -> Leg:
    if gap := terrain.gap_between(here, departure.x - 2, departure.x + 2):
        return legs.drop(here, gap, there)
    straight = departure.direction == Direction.DOWN
    side = sign(departure.x - here.middle) if straight else sign(x - departure.x)
    ledge, is_open = here.end(side), terrain.is_open_beyond(here, side)
    narrow = departure.shape == Shape.TALL or not is_open or 0 < side * (there.end(side) - ledge) < SQUARE
    heights = (TALL, HIGH, SQUARE) if narrow else (SQUARE,)
    height = next((height for height in heights if terrain.can_stand(here, ledge, ledge, height)), FLAT)
    leg = legs.leap(terrain, here, there, side, height)
    if not is_open or (straight and terrain.has_ground_between(here, there, *_widened(ledge, ledge + side * SQUARE))):
        leg.least_speed, leg.top_speed, leg.shaft = 0, CREEP_SPEED, True
    return leg


def _turns_back(here: Stretch, there: Stretch, side: int) -> bool:
    return side * (there.end(side) - here.end(side)) < SQUARE


def _widened(x: float, other_x: float) -> tuple[float, float]:
    return min(x, other_x) - SQUARE, max(x, other_x) + SQUARE
