"""Tries manoeuvres on the simulator, a few frames for each decision.

The work is written as generators, which yield when this decision's frames are spent and go on in the next.
"""

import random
from collections.abc import Generator, Iterator

from gfcore.agents.ucm.variations import Variations
from gfcore.graphs.cooperative import WAITS
from gfcore.physics import Simulator, State
from gfcore_ext.cooperative.manoeuvre import Manoeuvre

TRIES = 120  # variations of one move before it counts as failed
PAIR_TRIES = 32  # and of two at once, before they are tried in turn
POLISH = 24  # further variations after a success, in search of a better one
DRAW_FRAMES = 12  # drawing a variation takes about as long as simulating this many frames
DISTURBED_REHEARSALS = 3
DISTURBANCE = 12.0  # pixels a second


class Lookahead:
    """The simulator, rationed to `frames` for each decision."""

    def __init__(self, simulator: Simulator, frames: int) -> None:
        self.simulator, self.frames, self._credit = simulator, frames, 0

    def renew(self) -> None:
        self._credit = self.frames

    def spend(self, frames: int) -> Iterator[None]:
        """Wait for a decision that has room for other work, which is worth this many frames."""
        if self._credit < min(frames, self.frames):
            yield
        self._credit -= frames

    def rehearse(self, manoeuvre: Manoeuvre, state: State, frames: int = 2**30) -> Generator[None, None, bool]:
        """Play a copy of the manoeuvre on `state`, in place, and return whether it succeeds within `frames`."""
        trial = manoeuvre.copy()
        while frames > 0 and not trial.is_over(state):
            if self._credit <= 0:
                yield
            played = trial.rehearse(self.simulator.world, state, min(self._credit, frames))
            self._credit -= played
            frames -= played
        return trial.succeeded


class Audition:
    """The search for the best variation of one step. It may be interrupted, and resumed from a newer forecast."""

    def __init__(self, variations: Variations, dice: random.Random) -> None:
        self.step = variations.step
        self.best: Manoeuvre | None = None
        self._variations, self._dice = variations, dice
        self._tries = TRIES if WAITS in (self.step.circle_move, self.step.rectangle_move) else PAIR_TRIES
        self._mishaps, self._frames = DISTURBED_REHEARSALS + 1, 2**30

    def hold(self, lookahead: Lookahead, start: State, *, wary: bool) -> Iterator[None]:
        """Look for the quickest variation. If `wary`, first of all for one that survives small pushes."""
        while self._variations.drawn < self._tries:
            yield from lookahead.spend(DRAW_FRAMES)
            candidate, end = self._variations.draw(wary=wary), start.copy()
            if not (yield from lookahead.rehearse(candidate, end, 2**30 if self._mishaps else self._frames - 1)):
                continue
            mishaps = 0
            for _ in range(DISTURBED_REHEARSALS if wary else 0):
                if mishaps <= self._mishaps:
                    mishaps += not (yield from lookahead.rehearse(candidate, self._disturbed(lookahead, start)))
            if (mishaps, end.frame - start.frame) < (self._mishaps, self._frames):
                if not mishaps and self._mishaps:
                    self._tries = self._variations.drawn + POLISH
                self.best, self._mishaps, self._frames = candidate, mishaps, end.frame - start.frame

    def _disturbed(self, lookahead: Lookahead, start: State) -> State:
        state = start.copy()
        circle, rectangle = ((self._dice.uniform(-DISTURBANCE, DISTURBANCE), 0.0) for _ in range(2))
        lookahead.simulator.nudge(state, circle, rectangle)
        return state
