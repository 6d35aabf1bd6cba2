"""Turns a step of the route into ways of carrying it out: the obvious one first, then ever bolder ones."""

import random
from typing import NamedTuple

from gfcore.agents.ucm.orders import ANY, Goal, Order, Teamwork
from gfcore.graphs.cooperative import RADIUS, WAITS, CooperativeModel, Kind, Place, PlaceKind
from gfcore.physics import State
from gfcore_ext.control.cooperative.manoeuvre import Manoeuvre
from gfcore_ext.core.constants import FLAT_HEIGHT, FRAME_SECONDS, RECTANGLE_AREA, RECTANGLE_SIDE, TALL_HEIGHT

FLAT, SQUARE, TALL = FLAT_HEIGHT, RECTANGLE_SIDE, TALL_HEIGHT
PHYSICS_FRAMES_PER_SECOND = 1 / FRAME_SECONDS
LAST_SECOND_JUMP = 18  # frames after the first


class Step(NamedTuple):
    """An edge of the joint graph: each character's move, or WAITS, and what they must achieve."""

    circle_move: int
    rectangle_move: int
    goal: Goal

    def starts_at(self, places: tuple[int, int], taken: int) -> bool:
        """Whether the step begins in these places, with its diamonds still there."""
        return (self.goal.circle_from, self.goal.rectangle_from) == places and not self.goal.diamonds & taken


class StoredMove(NamedTuple):
    """A record of `CooperativeModel.moves`."""

    kind: int
    source: int
    target: int
    helper: int
    group: int
    blocked: int
    diamonds: int
    x: float
    speed: float
    height: float
    landing: float
    end_height: float
    seconds: float
    risk: float


def alternatives(model: CooperativeModel, move: int, diamonds: int, state: State) -> list[tuple[float, int]]:
    """The (cost, index) of every move that serves as well as `move` for `diamonds`, the cheapest from here first."""
    if move == WAITS:
        return []
    needed = diamonds & int(model.moves["diamonds"][move])
    return sorted(model.table.alternatives(move, needed, state.circle.x, state.rectangle.x))


class Variations:
    """An endless supply of manoeuvres for one step.

    The graph keeps one move for each outcome. When the partner or anything else blocks it, the later variations make
    new ones: from other take-offs with the same outcome, changed a little, and with the partner at other posts.
    """

    def __init__(self, model: CooperativeModel, step: Step, state: State, rng: random.Random) -> None:
        self.step, self.drawn = step, 0
        self._model, self._rng = model, rng
        self._rectangle_x = state.rectangle.x
        self._circle_moves = alternatives(model, step.circle_move, step.goal.diamonds, state)
        self._rectangle_moves = alternatives(model, step.rectangle_move, step.goal.diamonds, state)
        self._boldness, self._wary = 0.0, False

    def draw(self, *, wary: bool) -> Manoeuvre:
        """The next variation. A `wary` one does not count on hitting a single frame."""
        self._wary = wary
        self._boldness = min(self.drawn / 30, 1.0)
        self.drawn += 1
        goal, places = self.step.goal, self._model.places
        circle_cost, circle_move = self._pick(self._circle_moves)
        rectangle_cost, rectangle_move = self._pick(self._rectangle_moves)

        if circle_move:
            circle = self._circle_order(circle_move)
        elif rectangle_move and rectangle_move.kind == Kind.BOOSTED_TILT:
            circle = self._boost(rectangle_move)
        else:
            circle = Order(x=self._post(places[goal.circle_from]))

        ledge = places[goal.rectangle_from]
        if rectangle_move:
            rectangle = self._rectangle_order(rectangle_move)
        elif circle_move and places[goal.circle_to].kind == PlaceKind.SEAT != places[goal.circle_from].kind:
            rectangle = self._catch(circle_move, ledge)
        else:
            rectangle = Order(x=self._post(ledge), height=FLAT if self._chance(0.6) else ANY)

        teamwork = Teamwork(
            slack=self._rng.choice((16.0, 120.0, 300.0)) if circle_move and self.drawn > 1 else 16.0,
            lead=self._rng.uniform(0.2, 1.0),
            perch=self._rng.uniform(-0.5, 0.5) if self._chance(0.2) else 0.0,
            calm=4 * wary,
        )
        seconds = 1.5 * max(circle_cost, rectangle_cost) + 5
        goal = goal._replace(most_frames=int(seconds * PHYSICS_FRAMES_PER_SECOND))
        return Manoeuvre(self._model.table, circle, rectangle, teamwork, goal)

    def _chance(self, probability: float) -> bool:
        return self.drawn > 1 and self._rng.random() < probability

    def _vary(self, value: float, spread: float) -> float:
        return self._rng.gauss(value, spread * self._boldness) if self._chance(0.7) else value

    def _pick(self, moves: list[tuple[float, int]]) -> tuple[float, StoredMove | None]:
        if not moves:
            return 0.0, None
        cost, index = moves[int(len(moves) * self._boldness * self._rng.random() ** 3)]
        return cost, StoredMove(*self._model.moves[index].item())

    def _post(self, place: Place) -> float:
        """Where a character with no part waits: mostly where it is, or else somewhere that may be out of the way."""
        return self._rng.uniform(place.left, place.right) if self._chance(0.45) else ANY

    def _circle_order(self, move: StoredMove) -> Order:
        latest = LAST_SECOND_JUMP - self._wary
        from_edge = move.kind in (Kind.RIDE_ACROSS, Kind.ROLL_OFF)
        frames = int(move.seconds * PHYSICS_FRAMES_PER_SECOND)
        return Order(
            move.kind,
            x=move.x if from_edge else self._vary(move.x, 10),
            speed=self._vary(move.speed, 12) if move.speed else 0.0,
            height=move.height,
            landing=move.landing,
            end_height=move.end_height,
            delay=self._rng.randint(6, latest) if self._chance(0.2) else latest,
            push=self._rng.randint(0, frames) if self._chance(0.3) else max(frames - 110, 0),
        )

    def _catch(self, move: StoredMove, ledge: Place) -> Order:
        """The rectangle waits at the landing or, if it would block the jump there, to one side of it."""
        post = move.landing
        if move.blocked != self._chance(0.15):
            side = 1 if (self._rectangle_x > move.x) != self._chance(0.25) else -1
            post = move.x + side * (RECTANGLE_AREA / 2 / move.end_height + RADIUS + self._rng.uniform(10, 40))
        return Order(x=min(max(post, ledge.left), ledge.right), height=move.end_height)

    def _boost(self, tilt: StoredMove) -> Order:
        """The circle waits at the foot of the step, and jumps as the rectangle tips over it."""
        foot = tilt.x + (1 if tilt.speed > 0 else -1) * (RECTANGLE_AREA / 2 / tilt.height + RADIUS)
        return Order(Kind.ROLL, x=self._vary(foot, 5), delay=self._rng.randint(0, 110))

    def _rectangle_order(self, move: StoredMove) -> Order:
        tilts = move.kind >= Kind.TILT
        frames = int((4 if tilts else move.seconds) * PHYSICS_FRAMES_PER_SECOND)
        morphs = move.kind in (Kind.FALL, Kind.TILT, Kind.BOOSTED_TILT) and self._chance(0.4 * self._boldness)
        return Order(
            move.kind,
            x=self._vary(move.x, 12 if tilts else 4) if move.kind != Kind.FALL else move.x,
            speed=self._vary(move.speed, 25) if move.speed else 0.0,
            height=move.height,
            landing=move.landing,
            end_height=self._rng.choice((FLAT, SQUARE, TALL)) if morphs else move.end_height,
            delay=self._rng.randint(0, 40) if morphs else 0,
            push=self._rng.randint(0, frames) if self._chance(0.4) else frames,
        )
