"""One moment of a level, and batches of them."""

import operator
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore_ext.physics.states import MAX_STATE_BYTES, CompiledBatch, CompiledState

ROW_SIZE = 16
ELEVATOR_COLUMNS = 6
MAX_BATCH = 2**24
Rows = NDArray[np.float32]

# What the kernels raise when they refuse an argument.
REFUSALS = (TypeError, ValueError, OverflowError)


class Status(IntEnum):
    """Why a state has ended, if it has. Stepping a state that has ended changes nothing."""

    RUNNING = 0
    COMPLETE = 1
    TIME_UP = 2
    DIVERGED = 3  # the game would go on with NaN
    OVERFLOWED = 4  # more shapes touch the characters than the state has room for


class CircleState(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    angle: float
    spin: float
    radius: float


class RectangleState(NamedTuple):
    x: float
    y: float
    vx: float
    vy: float
    angle: float
    spin: float
    width: float
    height: float


def output_array(name: str, out: Rows | None, shape: tuple[int, ...]) -> Rows:
    """Return `out` if a kernel can write rows of this shape into it, or a new array for None."""
    if out is None:
        return np.empty(shape, np.float32)
    if not (isinstance(out, np.ndarray) and out.dtype == np.float32 and out.shape == shape and out.flags.carray):
        raise ArgumentError(f"{name} must be a writable, contiguous float32 array of shape {shape}")
    return out


class State(CompiledState):
    """Everything that a step reads, in one flat block of `nbytes`. Get one from `Simulator.start`.

    `frame` counts the frames finished, and bit i of `taken` is set if diamond i is gone. `copy()` is one memory copy.
    """

    __slots__ = ()
    Error = ArgumentError

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Undo `to_bytes`."""
        state = cls()
        try:
            state.load(data)
        except REFUSALS as error:
            raise ArgumentError(f"cannot read a state: {error}") from None
        return state

    def restore(self, saved: "State") -> None:
        """Become the same as another state of this level, allocating nothing."""
        try:
            self.overwrite(saved)
        except REFUSALS as error:
            raise ArgumentError(f"cannot restore the state: {error}") from None

    @property
    def status(self) -> Status:
        return Status(self.status_code)

    @property
    def diamonds(self) -> int:
        """How many diamonds are taken."""
        return self.taken.bit_count()

    @property
    def circle(self) -> CircleState:
        x, y, vx, vy, angle, spin, diameter, _ = self.character(False)
        return CircleState(x, y, vx, vy, angle, spin, diameter / 2)

    @property
    def rectangle(self) -> RectangleState:
        return RectangleState(*self.character(True))

    @property
    def elevators(self) -> Rows:
        """A row for each of `level.elevators`: the x and y of its centre, vx, vy, angle and spin."""
        return np.array(self.elevator_motions(), np.float32).reshape(-1, ELEVATOR_COLUMNS)

    def row(self, out: Rows | None = None) -> Rows:
        """The state as a row of `Simulator.trace`."""
        row = output_array("out", out, (ROW_SIZE,))
        self.write_row(row)
        return row

    def __eq__(self, other: object) -> bool:
        return self.to_bytes() == other.to_bytes() if isinstance(other, State) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<State at frame {self.frame}, {self.diamonds} taken, {self.status.name}>" if self.nbytes else "<State>"


class StateBatch(CompiledBatch):
    """States of one level or many, side by side in memory. Indexing copies a state out, and assigning copies one in."""

    __slots__ = ()
    Error = ArgumentError

    def __init__(self, states: State | Iterable[State], count: int | None = None, *, room: int = 0) -> None:
        """Hold copies of `states`, or `count` copies of one state.

        Each place can take a state as large as the largest given, or of `room` bytes if that is more.
        """
        listed = list(states) if isinstance(states, Iterable) else [states]
        if (
            not listed
            or not all(isinstance(state, State) for state in listed)
            or (count is not None and len(listed) > 1)
        ):
            raise ArgumentError("a batch is made from some states, or from one state and a count")
        room = max(whole_number("room", room, 0, MAX_STATE_BYTES), *(state.nbytes for state in listed))
        self.fill(listed[0], len(listed) if count is None else whole_number("count", count, 1, MAX_BATCH), room)
        for index, state in enumerate(listed):
            self[index] = state

    def __getitem__(self, index: int) -> State:
        state = State()
        self.read(self._place(index), state)
        return state

    def __setitem__(self, index: int, state: State) -> None:
        try:
            self.write(self._place(index), state)
        except REFUSALS as error:
            raise ArgumentError(f"cannot put that in the batch: {error}") from None

    def __iter__(self) -> Iterator[State]:
        return map(self.__getitem__, range(len(self)))

    def _place(self, index: int) -> int:
        return index + len(self) if operator.index(index) < 0 else index

    def copy(self) -> Self:
        return type(self)(self, room=self.room)

    def restore(self, saved: "StateBatch") -> None:
        """Become the same as another batch of the same levels and length, allocating nothing."""
        try:
            self.overwrite(saved)
        except REFUSALS as error:
            raise ArgumentError(f"cannot restore the batch: {error}") from None

    def rows(self, out: Rows | None = None) -> Rows:
        """Each state as a row of `Simulator.trace`."""
        rows = output_array("out", out, (len(self), ROW_SIZE))
        self.write_rows(rows)
        return rows

    def progress(self) -> tuple[NDArray[np.uint64], NDArray[np.int32], NDArray[np.uint8]]:
        """Each state's `taken`, `frame` and `status`."""
        taken, frames, statuses = (
            np.empty(len(self), np.uint64),
            np.empty(len(self), np.int32),
            np.empty(len(self), np.uint8),
        )
        self.write_progress(taken, frames, statuses)
        return taken, frames, statuses

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), room=self.room), (list(self),)
