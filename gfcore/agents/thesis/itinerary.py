"""Reads the legs off a route through the thesis's graph or the extended one."""

import math
from collections.abc import Iterator, Sequence

from gfcore.agents.thesis.body import (
    ACCELERATION,
    FLAT,
    HIGH,
    SQUARE,
    TALL,
    braking_speed,
    fall_seconds,
    sign,
    width_of,
)
from gfcore.agents.thesis.legs import Leg, Task, drop, landing_range, take, tip
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.graphs.extended import Kind
from gfcore.graphs.graph import Graph
from gfcore.graphs.rectangle import Direction, Shape
from gfcore.levels.model import Point

CREEP_SPEED = 45
AIR_PUSH = 60  # half of the acceleration in flight that a leap may count on
HIGHEST_REACH = 200


class Itinerary:
    """Turns edges into legs, keeping track of the stretch that the rectangle will be on."""

    def __init__(self, terrain: Terrain, diamonds: Sequence[Point], stretch: Stretch, taken: int) -> None:
        self.terrain, self.diamonds, self.stretch, self.taken = terrain, diamonds, stretch, taken
        self.legs: list[Leg] = []
        self.impossible: Leg | None = None  # the first leg that the physics rules out

    def _new_diamonds(self, mask: int) -> Iterator[tuple[int, Point]]:
        fresh, self.taken = mask & ~self.taken, self.taken | mask
        return ((1 << index, place) for index, place in enumerate(self.diamonds) if fresh >> index & 1)

    def _add(self, leg: Leg, in_flight: int = 0) -> None:
        if in_flight:
            leg.aims = tuple(sorted(self._new_diamonds(in_flight), key=lambda aim: aim[1][1]))
        self.legs.append(leg)
        if self.impossible is None and not self._is_possible(leg):
            self.impossible = leg
        self.stretch = leg.target

    def _is_possible(self, leg: Leg) -> bool:
        if leg.task is Task.DROP and self.terrain.gap_between(leg.target, leg.x - 8, leg.x + 8):
            return self.terrain.has_room(leg.x - 56, leg.x + 56, leg.target.ground, leg.height + 8)
        run_up = leg.side * (leg.x - leg.stretch.end(-leg.side))
        return leg.least_speed <= 1.2 * math.sqrt(2 * ACCELERATION * max(run_up, 0)) + CREEP_SPEED

    def follow_extended(self, graph: Graph, edges: Sequence[int]) -> list[Leg]:
        for index in edges:
            source, target, _, in_flight, speed, kind, height = graph.edges[index].tolist()
            x, source_stretch = graph.nodes[source].tolist()[::3]
            target_x, _, diamonds, target_stretch, reach = graph.nodes[target].tolist()
            landing = self.terrain.stretches[target_stretch]
            if kind == Kind.TIP:
                self._add(tip(self.terrain, self.stretch, landing, sign(target_x - x), index))
            elif kind == Kind.LEAP:
                leap = self._leap(sign(speed), landing, index, height)
                if in_flight or leap.least_speed > abs(speed) or self._turns_back(leap):
                    leap.least_speed, leap.top_speed = 0.9 * abs(speed), abs(speed)
                if not self._is_clear_below(x, target_x, landing):
                    leap.least_speed, leap.top_speed = 0.9 * abs(speed), abs(speed)
                    leap.landing = (target_x - 16, target_x + 16)
                self._add(leap, in_flight)
            elif kind == Kind.DROP and source_stretch >= 0:
                if gap := self.terrain.gap_between(self.stretch, x - 4, x + 4):
                    leg = drop(self.stretch, gap, landing, index)
                    if abs(target_x - x) > 16:
                        leg.shaft, leg.landing = False, (target_x - 16, target_x + 16)
                    self._add(leg, in_flight)
            self.stretch = landing
            for mask, place in self._new_diamonds(diamonds):
                self._add(take(landing, place, mask, index, target_x, reach))
        return self.legs

    def _turns_back(self, leap: Leg) -> bool:
        return leap.side * (leap.target.end(leap.side) - leap.x) < SQUARE

    def _is_clear_below(self, x: float, target_x: float, target: Stretch) -> bool:
        """Whether no other ground lies in the way of a flight."""
        left, right = min(x, target_x) - SQUARE, max(x, target_x) + SQUARE
        return not any(
            self.stretch.ground <= other.ground < target.ground and other.first < right and left < other.last
            for other in self.terrain.stretches
            if other != self.stretch
        )

    def follow_thesis(self, graph: Graph, edges: Sequence[int]) -> list[Leg]:
        """The legs end early at an edge that no manoeuvre fits."""
        self._take_from_ground(int(graph.nodes["diamonds"][graph.start]), -1)
        in_flight, first_edge = 0, None
        for index in edges:
            edge = graph.edges[index].tolist()
            x, y, diamonds = graph.nodes[edge[1]].tolist()[:3]
            from_x, _ = graph.nodes[edge[0]].tolist()[:2]
            shape, direction = edge[4:]
            target = self.terrain.nearest_stretch(x, y + 1)
            if target is None and diamonds and 0 < self.stretch.ground - y <= HIGHEST_REACH:
                self._take_from_ground(diamonds, index)
            elif target is None:  # a node in the air
                in_flight, first_edge = in_flight | diamonds, first_edge or (index, from_x, shape, direction)
            else:
                blamed, from_x, shape, direction = first_edge or (index, from_x, shape, direction)
                if not self._travel(from_x, x, target, Shape(shape), Direction(direction), blamed, in_flight):
                    break
                self._take_from_ground(diamonds, index)
                in_flight, first_edge = 0, None
        if in_flight and first_edge and (below := self.terrain.stretch_below(x, y)):
            blamed, from_x, shape, direction = first_edge
            self._travel(from_x, x, below, Shape(shape), Direction(direction), blamed, in_flight)
        return self.legs

    def _take_from_ground(self, diamonds: int, edge: int) -> None:
        for mask, place in self._new_diamonds(diamonds):
            self._add(take(self.stretch, place, mask, edge))

    def _travel(
        self, from_x: float, x: float, target: Stretch, shape: Shape, direction: Direction, edge: int, in_flight: int
    ) -> bool:
        """Add the legs that lead to `target`, if any do."""
        here = self.stretch
        if target.ground > here.ground:
            self._add(self._descend(from_x, x, target, shape, direction, edge), in_flight)
            return True
        while self.stretch != target:
            here = self.stretch
            if target.ground < here.ground:
                step, side = target, sign((target.first + target.last) / 2 - x)
            else:
                side = sign(target.first - here.first)
                step = self.terrain.stretches[self.terrain.stretches.index(here) + side]
            self._add(tip(self.terrain, here, step, side, edge))
        return True

    def _descend(self, from_x: float, x: float, target: Stretch, shape: Shape, direction: Direction, edge: int) -> Leg:
        here = self.stretch
        if gap := self.terrain.gap_between(here, from_x - 2, from_x + 2):
            return drop(here, gap, target, edge)
        straight = direction is Direction.DOWN
        side = sign(from_x - (here.first + here.last) / 2) if straight else sign(x - from_x)
        ledge = here.end(side)
        wide = self._is_wide_beyond(side)
        height = TALL if shape is Shape.TALL or not wide else SQUARE
        fitting = (h for h in (TALL, HIGH, SQUARE) if h <= height and self.terrain.can_stand(here, ledge, ledge, h))
        height = next(fitting, FLAT)
        leap = self._leap(side, target, edge, height)
        if not wide or (straight and not self._is_clear_below(ledge, ledge + side * SQUARE, target)):
            leap.least_speed, leap.top_speed, leap.shaft = 0, CREEP_SPEED, True
        return leap

    def _is_wide_beyond(self, side: int) -> bool:
        """Whether a square that tilts as it falls off this end cannot be wedged."""
        ledge = self.stretch.end(side)
        left, right = sorted((ledge + side * 4, ledge + side * 144))
        headroom = min(self.terrain.headroom(ledge, self.stretch.ground), SQUARE)
        return self.terrain.has_room(left, right, self.stretch.ground + 16, headroom + 16)

    def _leap(self, side: int, target: Stretch, edge: int, height: float) -> Leg:
        """Fast enough to reach the near end of `target`, and slow enough to stop before its far end."""
        here, landing = self.stretch, landing_range(target)
        ledge, seconds = here.end(side), fall_seconds(target.ground - here.ground)
        near, far = sorted(side * (x - ledge) - width_of(height) / 2 for x in landing)
        least = max((near + 10) / seconds - AIR_PUSH * seconds, 0)
        top = min(far / seconds, braking_speed(far))
        while top > least and not self._is_clear_below(ledge + side * SQUARE, ledge + side * top * seconds, target):
            top -= 50
        top = max(top, least + 20, CREEP_SPEED)
        return Leg(
            task=Task.LEAP,
            stretch=here,
            x=ledge,
            target=target,
            edge=edge,
            height=height,
            flight_height=0 if self._is_wide_beyond(side) else TALL,
            side=side,
            least_speed=least,
            top_speed=top,
            landing=landing,
        )
