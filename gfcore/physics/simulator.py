"""The exact simulator."""

import math
from functools import partial
from typing import Any

import numpy as np

from gfcore.core.checks import flag, real_number, whole_number
from gfcore.core.errors import ArgumentError, UnsupportedLevelError
from gfcore.levels import Elevator, Level, Obstacle, require_level
from gfcore.physics.batches import run_batch
from gfcore.physics.moves import BatchMoves, Move, Moves, paired_codes
from gfcore.physics.sensors import CircleReading, RectangleReading, Sensors
from gfcore.physics.state import (
    REFUSALS,
    ROW_SIZE,
    CircleState,
    RectangleState,
    Rows,
    State,
    StateBatch,
)
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, RECTANGLE_AREA
from gfcore_ext.core.constants import FRAMES_PER_SECOND as FRAMES_PER_SECOND
from gfcore_ext.physics import stepping
from gfcore_ext.physics.world import DIRECTIONS, CompiledWorld

LONGEST_SECONDS = 1_000_000
SAME_HEIGHT = 0.01  # a reading this close to the rectangle's height is that height, rounded
_BLOCKS = {"circle": 1, "rectangle": 2, "both": 3}

Box = tuple[float, float, float, float, int]  # centre, size, and a bit for each character that it blocks


def frame_limit(level: Level, max_seconds: float) -> int:
    """How many frames a level lasts at most."""
    max_seconds = real_number("max_seconds", max_seconds, 1 / FRAMES_PER_SECOND, LONGEST_SECONDS)
    seconds = min(level.time_limit, LONGEST_SECONDS) if level.time_limit else max_seconds
    return math.ceil(round(seconds * FRAMES_PER_SECOND, 6))


def _box(obstacle: Obstacle) -> Box:
    # The game rounds the corner to float32 before it finds the centre.
    x, y = float(np.float32(obstacle.x)), float(np.float32(obstacle.y))
    if not obstacle.centered:
        x, y = x + obstacle.width // 2, y + obstacle.height // 2
    return x, y, obstacle.width, obstacle.height, _BLOCKS[obstacle.blocks]


def _elevator(elevator: Elevator) -> tuple[Box, tuple[float, float], int, int, bool]:
    size = np.array([elevator.width, elevator.height], np.float32)
    corners = np.array([(elevator.x, elevator.y), (elevator.end_x, elevator.end_y)], np.float32)
    (x, y), (end_x, end_y) = ((corners * 2 + size) / 2).tolist()  # rounded as the game rounds them
    box = x, y, elevator.width, elevator.height, _BLOCKS[elevator.blocks]
    return box, (end_x, end_y), DIRECTIONS[elevator.direction], elevator.diamonds_needed, elevator.repeats


class Simulator:
    """Plays one level as the official game does, bit for bit.

    It never changes, so any number of threads may share it, each with its own states.

    Args:
        level: The level to play.
        max_seconds: How long a level with no time limit lasts.
        endless: Whether play goes on once every diamond is taken. A level with none is then a sandbox.

    Raises:
        UnsupportedLevelError: The level has the sprung platform, on which the official game crashes.

    Example:
        >>> simulator = Simulator(Level(circle=(100, 720), diamonds=[(600, 720)]))
        >>> state = simulator.start()
        >>> simulator.step(state, circle=Move.ROLL_RIGHT, frames=50)
        50
    """

    __slots__ = ("_endless", "_frame_limit", "_level", "_max_seconds", "_world")

    def __init__(self, level: Level, max_seconds: float = DEFAULT_MAX_SECONDS, *, endless: bool = False) -> None:
        require_level(level)
        level.require_playable()
        self._level, self._max_seconds, self._frame_limit = level, max_seconds, frame_limit(level, max_seconds)
        self._endless = flag("endless", endless)
        try:
            self._world = CompiledWorld(
                level.circle,
                level.rectangle,
                level.diamonds,
                map(_box, level.obstacles),
                self._frame_limit,
                elevators=map(_elevator, level.elevators),
                endless=self._endless,
            )
        except ValueError as error:
            raise UnsupportedLevelError(f"{level.origin or 'the level'}: cannot be simulated: {error}") from None

    @property
    def level(self) -> Level:
        return self._level

    @property
    def max_seconds(self) -> float:
        return self._max_seconds

    @property
    def endless(self) -> bool:
        return self._endless

    @property
    def frame_limit(self) -> int:
        """How many frames the level lasts at most."""
        return self._frame_limit

    @property
    def world(self) -> CompiledWorld:
        """The compiled level, for kernels."""
        return self._world

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), endless=self._endless), (self._level, self._max_seconds)

    def start(self) -> State:
        """A new state at the start of the level."""
        state = State()
        stepping.start(self._world, state)
        return state

    def step(self, state: State, circle: Move | int = 0, rectangle: Move | int = 0, frames: int = 1) -> int:
        """Hold a move for each character, changing `state` in place.

        Args:
            state: A state of this level.
            circle: The circle's move.
            rectangle: The rectangle's move.
            frames: How many frames to hold them for.

        Returns:
            The frames played, which are fewer if the level ends.

        Raises:
            ArgumentError: A move is not from 0 to 8, or the state is of another level or in use by another thread.
        """
        try:
            return stepping.hold(self._world, state, circle, rectangle, frames)
        except REFUSALS as error:
            raise ArgumentError(f"cannot step with {circle=}, {rectangle=}, {frames=}: {error}") from None

    def run(self, state: State, circle: Moves = "", rectangle: Moves = "") -> int:
        """Play one move a frame, changing `state` in place.

        Args:
            state: A state of this level.
            circle: The circle's moves, as digits or whole numbers.
            rectangle: The rectangle's. The shorter sequence is padded with 0.

        Returns:
            The frames played, which are fewer if the level ends.

        Raises:
            ArgumentError: As for `step`.
        """
        return stepping.run(self._world, self.check(state), *paired_codes(circle, rectangle), None)

    def trace(self, circle: Moves = "", rectangle: Moves = "", *, state: State | None = None) -> Rows:
        """Play the moves from the start, or on `state` in place, and return a row for the end of each frame played.

        A row is the low 24 bits of `taken`; the circle's x, y, vx, vy, angle, spin, radius; and the rectangle's x, y,
        vx, vy, angle, spin, width, height. The rows stop where the level ends: pass a state to learn why.
        """
        first, second = paired_codes(circle, rectangle)
        first, second = first[: self._frame_limit], second[: self._frame_limit]
        rows = np.empty((len(first), ROW_SIZE), np.float32)
        state = self.start() if state is None else self.check(state)
        return rows[: stepping.run(self._world, state, first, second, rows)]

    def run_batch(
        self,
        batch: StateBatch,
        circle: BatchMoves = 0,
        rectangle: BatchMoves = 0,
        *,
        frames: int | None = None,
        out: Rows | None = None,
        trace: Rows | None = None,
        threads: int | None = 1,
    ) -> Rows:
        """Step every state of `batch` in place, in vector lanes, and return each one's last row.

        The bits are the same as from `run`, whatever the number of threads. Ctrl-C leaves each state whole, at some
        frame on the way.

        Args:
            batch: States of this level.
            circle: One move for all or a move for each state, both held for `frames`; or one string of digits for
                all, or a sequence for each state.
            rectangle: Likewise.
            frames: How many frames to play: by default the length of the sequences, or 1.
            out: Receives the result, of shape (states, 16).
            trace: Receives every frame, of shape (states, frames, 16). A state that has ended repeats its last row.
            threads: How many threads share the work. None uses every core.

        Returns:
            A row for each state, as in `trace`.

        Raises:
            ArgumentError: The moves or arrays do not fit the batch, or its states are of another level.

        Example:
            >>> simulator = Simulator(Level(circle=(100, 720), diamonds=[(600, 720)]))
            >>> simulator.run_batch(StateBatch(simulator.start(), 3), [0, 1, 2], frames=20).shape
            (3, 16)
        """
        return run_batch(self._world, batch, circle, rectangle, frames, out, trace, threads)

    def check(self, state: State) -> State:
        """Return `state`, if it is one of this level."""
        try:
            stepping.check(self._world, state)
        except REFUSALS as error:
            raise ArgumentError(f"expected a state of this level: {error}") from None
        return state

    def state_from_bytes(self, data: bytes) -> State:
        """Undo `State.to_bytes`, for a state of this level."""
        return self.check(State.from_bytes(data))

    def sense(self, state: State) -> Sensors:
        """What the game's sensors would give."""
        x, y, vx, vy, _, _, diameter, _ = self.check(state).character(False)
        circle = CircleReading(x, y, vx, vy, diameter / 2)
        x, y, vx, vy, _, _, _, height = state.character(True)
        return Sensors(circle, RectangleReading(x, y, vx, vy, height), state.taken)

    def from_sensors(self, sensors: Sensors, frame: int = 0) -> State:
        """A state that agrees with a reading, guessing that the circle rolls and that the rectangle is upright."""
        state = self.start()
        self.correct(state, sensors)
        circle = state.circle
        self.place(state, circle=circle._replace(spin=circle.vx / circle.radius), frame=frame)
        return state

    def correct(self, state: State, sensors: Sensors) -> None:
        """Make `state` agree with a reading, keeping what the sensors do not give: angles, spins and the frame.

        A character that does not play is left alone.
        """
        if not isinstance(sensors, Sensors):
            raise ArgumentError(f"sensors must be Sensors, not {type(sensors).__name__}")
        changes, circle, rectangle = self._changes_of(state), None, None
        if self._level.has_circle:
            x, y, vx, vy, radius = _reading("circle", sensors.circle)
            circle = state.circle._replace(x=x, y=y, vx=vx, vy=vy, radius=round(radius))
        if self._level.has_rectangle:
            x, y, vx, vy, height = _reading("rectangle", sensors.rectangle)
            rectangle = state.rectangle._replace(x=x, y=y, vx=vx, vy=vy)
            if abs(height - rectangle.height) > SAME_HEIGHT:
                rectangle = rectangle._replace(width=RECTANGLE_AREA / height if height else 0, height=height)
        self._edit(state, changes, circle, rectangle, sensors.taken)

    def nudge(
        self, state: State, circle: tuple[float, float] = (0.0, 0.0), rectangle: tuple[float, float] = (0.0, 0.0)
    ) -> None:
        """Add to the characters' velocities."""
        changes, ball, box = self._changes_of(state), state.circle, state.rectangle
        try:
            (circle_x, circle_y), (rectangle_x, rectangle_y) = circle, rectangle
            ball = ball._replace(vx=ball.vx + circle_x, vy=ball.vy + circle_y)
            box = box._replace(vx=box.vx + rectangle_x, vy=box.vy + rectangle_y)
        except REFUSALS:
            raise ArgumentError(f"a nudge is two numbers for each character, not {circle!r}, {rectangle!r}") from None
        self._edit(state, changes, ball, box)

    def place(
        self,
        state: State,
        *,
        circle: CircleState | None = None,
        rectangle: RectangleState | None = None,
        taken: int | None = None,
        frame: int | None = None,
    ) -> None:
        """Set any of these parts of `state`, hidden ones included. On an error it is left as it was."""
        self._edit(state, self._changes_of(state), circle, rectangle, taken, frame)

    def _changes_of(self, state: State) -> int:
        return stepping.changes_of(self.check(state))

    def _edit(
        self,
        state: State,
        changes: int,
        circle: CircleState | None,
        rectangle: RectangleState | None,
        taken: int | None = None,
        frame: int | None = None,
    ) -> None:
        """`changes` is the state's count from before it was first read, so that no other thread's step is undone."""
        draft = state.copy()
        taken = draft.taken if taken is None else whole_number("taken", taken, 0, 2 ** len(self._level.diamonds) - 1)
        frame = draft.frame if frame is None else whole_number("frame", frame, 0, self._frame_limit)
        try:
            if circle is not None:
                x, y, vx, vy, angle, spin, radius = circle
                stepping.place_character(self._world, draft, False, x, y, vx, vy, angle, spin, 2 * radius, 2 * radius)
            if rectangle is not None:
                stepping.place_character(self._world, draft, True, *rectangle)
        except REFUSALS as error:
            raise ArgumentError(f"cannot place {circle or ''}{rectangle or ''}: {error}") from None
        stepping.place_progress(self._world, draft, taken, frame)
        stepping.store(self._world, state, draft, changes)


def _reading(character: str, reading: tuple[float, ...]) -> tuple[float, ...]:
    try:
        if len(reading) == len(CircleReading._fields) and math.isfinite(sum(reading)):
            return reading
    except REFUSALS:
        pass
    raise ArgumentError(f"the {character}'s reading must be five finite numbers, not {reading!r}")
