"""Moves that the simulator vouches for."""

from dataclasses import dataclass
from typing import Self

from gfcore.physics import Simulator, State
from gfcore.solver.heuristics import Sliced
from gfcore_ext.control.trajectory import Trajectory
from gfcore_ext.solver.ghost import Ghost

PIECE = 100  # frames between saved states


@dataclass(frozen=True)
class Plan:
    """Move codes, the course that they make, and the state before every `PIECE` of them."""

    simulator: Simulator
    circle: bytes
    rectangle: bytes
    course: Trajectory
    states: list[State]
    end: State

    @classmethod
    def play(cls, simulator: Simulator, start: State, circle: bytes, rectangle: bytes) -> Sliced[Self]:
        state, states = start.copy(), []
        course = Trajectory.play(simulator.world, state, b"", b"")
        for first in range(0, len(circle) + 1, PIECE):
            states.append(state.copy())
            piece = slice(first, first + PIECE)
            course = course.then(Trajectory.play(simulator.world, state, circle[piece], rectangle[piece]))
            yield PIECE
        return cls(simulator, circle[: course.length], rectangle[: course.length], course, states, state)

    def ghost(self, frame: int = 0, frames: int | None = None) -> Ghost:
        """A stretch for a search to follow, which begins up to a `PIECE` before `frame`."""
        index = min(max(frame, 0), self.course.length) // PIECE
        stretch = slice(index * PIECE, None if frames is None else frame + frames)
        return Ghost(self.simulator.world, self.states[index], self.circle[stretch], self.rectangle[stretch])
