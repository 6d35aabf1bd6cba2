"""What a run needs besides its moves to be played again: where it began, and what pushed it."""

import base64
from dataclasses import dataclass
from typing import Self

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError, GfcoreError
from gfcore.physics.simulator import Simulator
from gfcore.physics.state import ROW_SIZE, State

MAX_MASK = 2**64 - 1


def _real_numbers(name: str, values: object, count: int) -> tuple[float, ...]:
    """Return `values` as floats, if they are `count` finite numbers."""
    if not isinstance(values, tuple | list) or len(values) != count:
        raise ArgumentError(f"{name} must be {count} numbers, not {values!r}")
    return tuple(real_number(name, value) for value in values)


@dataclass(frozen=True)
class Nudge:
    """A change of velocity, in pixels a second, made when the state's clock showed `frame`."""

    frame: int
    circle: tuple[float, float] = (0.0, 0.0)
    rectangle: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "frame", whole_number("a nudge's frame", self.frame))
        for name in ("circle", "rectangle"):
            object.__setattr__(self, name, _real_numbers(f"a nudge to the {name}", getattr(self, name), 2))


@dataclass(frozen=True)
class Checkpoint:
    """The mid-level state from which a run began.

    `state` is `State.to_bytes()` in base64. The other fields give its outline in plain numbers, for scoring the run and
    for other programs.
    """

    frame: int
    taken: int
    row: tuple[float, ...]
    state: str

    def __post_init__(self) -> None:
        whole_number("the start's frame", self.frame)
        whole_number("the start's taken", self.taken, 0, MAX_MASK)
        object.__setattr__(self, "row", _real_numbers("the start's row", self.row, ROW_SIZE))
        if not isinstance(self.state, str):
            raise ArgumentError(f"the start's state must be base64 text, not {type(self.state).__name__}")

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(state.frame, state.taken, tuple(state.row().tolist()), base64.b64encode(state.to_bytes()).decode())

    def resume(self, simulator: Simulator) -> State:
        """Return the state, bit for bit."""
        try:
            state = simulator.state_from_bytes(base64.b64decode(self.state, validate=True))
        except (GfcoreError, ValueError) as error:
            raise ArgumentError(
                f"cannot restore the state at which the run starts, frame {self.frame}: {error}"
            ) from error
        if (state.frame, state.taken) != (self.frame, self.taken):
            raise ArgumentError("the run's start gives a frame or diamonds that are not those of its state")
        return state
