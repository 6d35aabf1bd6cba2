"""A second physics for the same levels and moves. It is close to the game's, and never the same."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pymunk

from gfcore.core.checks import flag, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level, require_level
from gfcore.physics.moves import Move, Moves, paired_codes
from gfcore.physics.pymunk_characters import Circle, Rectangle
from gfcore.physics.pymunk_space import DT, Part, find_shapes, to_space
from gfcore.physics.run_parts import Nudge
from gfcore.physics.sensors import CircleReading, RectangleReading, Sensors
from gfcore.physics.simulator import frame_limit
from gfcore.physics.state import ROW_SIZE, CircleState, RectangleState, Rows, Status
from gfcore_ext.core.constants import CIRCLE_RADIUS, DEFAULT_MAX_SECONDS, RECTANGLE_SIDE, SUBSTEPS

AT_REST = (0.0, 0.0, math.tau, 0.0)  # vx, vy, angle and spin of a character that does not play
BUSY = "the state is being stepped by another thread"
ROW_MASK = 2**24 - 1  # the bits of `taken` that a float32 holds


class PymunkState:
    """One moment of a level, in a `space` of its own. It reads like a `State`.

    A copy or a pickle is a new space with the same motion but without pymunk's memory of contacts. Copies of one
    state have the same future as each other, which may differ from the original's.
    """

    def __init__(self, level: Level) -> None:
        self.level = level
        self.space = to_space(level)
        self.frame = self.taken = 0
        self.status = Status.RUNNING
        self._lock = threading.Lock()  # held while it changes
        self._changes = 0  # how many have ended
        self._circle = next(map(Circle, find_shapes(self.space, Part.CIRCLE)), None)
        self._rectangle = next(map(Rectangle, find_shapes(self.space, Part.RECTANGLE)), None)
        self._diamond_bits = {shape: 1 << index for index, shape in enumerate(find_shapes(self.space, Part.DIAMOND))}
        self._players = [character for character in (self._circle, self._rectangle) if character]
        for character in self._players:
            self.space.on_collision(character.shape.collision_type, begin=self._begin_contact, data=character)

    @property
    def done(self) -> bool:
        return self.status is not Status.RUNNING

    @property
    def diamonds(self) -> int:
        return self.taken.bit_count()

    @property
    def circle(self) -> CircleState:
        with self._reading():
            if self._circle is None:
                return CircleState(*self.level.circle, *AT_REST, CIRCLE_RADIUS)
            return CircleState(*self._circle.motion(), self._circle.radius)

    @property
    def rectangle(self) -> RectangleState:
        with self._reading():
            if self._rectangle is None:
                return RectangleState(*self.level.rectangle, *AT_REST, RECTANGLE_SIDE, RECTANGLE_SIDE)
            return RectangleState(*self._rectangle.motion(), self._rectangle.width, self._rectangle.height)

    def row(self) -> Rows:
        with self._reading():
            return np.array((self.taken & ROW_MASK, *self.circle, *self.rectangle), np.float32)

    def copy(self) -> Self:
        twin = type(self)(self.level)
        twin.__setstate__(self.__getstate__())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.level,), self.__getstate__()

    def __getstate__(self) -> tuple[Any, ...]:
        with self._reading():
            return self.frame, self.taken, self.status, [character.save() for character in self._players]

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        self.frame, self.taken, self.status, players = saved
        for character, values in zip(self._players, players, strict=True):
            character.load(values)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Takes no lock, so that many threads may read at once, and refuses a reading that overlaps a change."""
        changes = self._changes
        if self._lock.locked():
            raise ArgumentError(BUSY)
        yield
        if self._lock.locked() or self._changes != changes:
            raise ArgumentError(BUSY)

    @contextmanager
    def _claimed(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise ArgumentError(BUSY)
        try:
            yield
        finally:
            self._changes += 1
            self._lock.release()

    def _advance(self, circle: int, rectangle: int, last_frame: int, endless: bool) -> None:
        step = self.space.step
        pushes = [character.push for character in self._players if character.direction]
        for substep in range(SUBSTEPS):
            step(DT)
            if not substep:  # any contact that is not there now will begin, and be noted then
                for character in self._players:
                    character.body.each_arbiter(character.touch)
            for push in pushes:
                push()
        self.frame += 1
        if self.diamonds == len(self._diamond_bits) and not endless:
            self.status = Status.COMPLETE
        elif self.frame >= last_frame:
            self.status = Status.TIME_UP
        for player, move in ((self._circle, circle), (self._rectangle, rectangle)):
            if player:
                player.end_frame(move)

    def _nudge(self, nudge: Nudge) -> None:
        for character, change in ((self._circle, nudge.circle), (self._rectangle, nudge.rectangle)):
            if character:
                character.set_velocity(*(character.body.velocity + change))

    def _begin_contact(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, character: Circle | Rectangle) -> None:
        if bit := self._diamond_bits.get(arbiter.shapes[1]):
            self.taken |= bit
        else:
            character.touch(arbiter)


class PymunkEngine:
    """Plays one level on pymunk, with the game's constants and rules. The methods are those of `Simulator`."""

    def __init__(self, level: Level, max_seconds: float = DEFAULT_MAX_SECONDS, *, endless: bool = False) -> None:
        require_level(level).require_static()
        self.level, self.max_seconds, self.endless = level, max_seconds, flag("endless", endless)
        self.frame_limit = frame_limit(level, max_seconds)

    def start(self) -> PymunkState:
        return PymunkState(self.level)

    def step(self, state: PymunkState, circle: Move | int = 0, rectangle: Move | int = 0, frames: int = 1) -> int:
        first = self.check(state).frame
        circle, rectangle = whole_number("circle", circle, 0, 8), whole_number("rectangle", rectangle, 0, 8)
        last = first + whole_number("frames", frames)
        with state._claimed():
            while state.frame < last and not state.done:
                state._advance(circle, rectangle, self.frame_limit, self.endless)
        return state.frame - first

    def run(self, state: PymunkState, circle: Moves = "", rectangle: Moves = "") -> int:
        first = self.check(state).frame
        with state._claimed():
            for circle_move, rectangle_move in _pairs(circle, rectangle):
                if state.done:
                    break
                state._advance(circle_move, rectangle_move, self.frame_limit, self.endless)
        return state.frame - first

    def trace(self, circle: Moves = "", rectangle: Moves = "", *, state: PymunkState | None = None) -> Rows:
        live = self.start() if state is None else self.check(state)
        rows = [live.row() for moves in _pairs(circle, rectangle)[: self.frame_limit] if self.step(live, *moves)]
        return np.array(rows, np.float32).reshape(-1, ROW_SIZE)

    def sense(self, state: PymunkState) -> Sensors:
        circle, rectangle = self.check(state).circle, state.rectangle
        return Sensors(
            CircleReading(*circle[:4], circle.radius), RectangleReading(*rectangle[:4], rectangle.height), state.taken
        )

    def nudge(
        self, state: PymunkState, circle: tuple[float, float] = (0.0, 0.0), rectangle: tuple[float, float] = (0.0, 0.0)
    ) -> None:
        with self.check(state)._claimed():
            state._nudge(Nudge(state.frame, circle, rectangle))

    def check(self, state: PymunkState) -> PymunkState:
        """Return `state`, if it is one of this level."""
        if not isinstance(state, PymunkState):
            raise ArgumentError(f"expected a PymunkState, not {type(state).__name__}")
        if state.level is not self.level and state.level != self.level:
            raise ArgumentError("the state belongs to another level")
        return state


def _pairs(circle: Moves, rectangle: Moves) -> list[list[int]]:
    pairs: list[list[int]] = np.column_stack(paired_codes(circle, rectangle)).tolist()
    return pairs
