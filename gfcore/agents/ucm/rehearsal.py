"""Tries manoeuvres on the simulator, a few frames for each decision.

The work is written as generators, which yield when this decision's frames are spent and go on in the next.
"""

import random
from collections.abc import Generator, Iterator

from gfcore.agents.ucm.variations import Variations
from gfcore.graphs.cooperative import WAITS
from gfcore.physics import Simulator, State
from gfcore_ext.control.cooperative.manoeuvre import Manoeuvre

TRIES = 120  # variations of one move before it counts as failed
PAIR_TRIES = 32  # and of two at once, before they are tried in turn
POLISH = 24  # further variations after a success, in search of a better one
FRAMES_PER_TRY = 50  # a variation is compared with one rival for each so many frames that it lasts
DRAW_COST = 12  # costs are the simulated frames that take about as long
ROUGH_REHEARSALS = 3
PUSH_SPEED = 6.0  # pixels a second
PUSH_INTERVAL = 50
PUSH_COST = 4
FOREVER = 2**30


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

    def rehearse(self, manoeuvre: Manoeuvre, state: State, frames: int = FOREVER) -> Generator[None, None, bool]:
        """Play a copy of the manoeuvre on `state`, in place, and return whether it succeeds within `frames`."""
        trial = manoeuvre.copy()
        yield from self._play(trial, state, frames)
        return trial.succeeded

    def rehearse_roughly(self, manoeuvre: Manoeuvre, state: State, rng: random.Random) -> Generator[None, None, bool]:
        """Likewise, but with small pushes all along the way."""
        trial = manoeuvre.copy()
        while not trial.is_over(state):
            circle_vx, circle_vy, rectangle_vx = (rng.uniform(-PUSH_SPEED, PUSH_SPEED) for _ in range(3))
            self.simulator.nudge(state, (circle_vx, circle_vy), (rectangle_vx, 0.0))
            yield from self.spend(PUSH_COST)
            yield from self._play(trial, state, PUSH_INTERVAL)
        return trial.succeeded

    def _play(self, trial: Manoeuvre, state: State, frames: int) -> Iterator[None]:
        while frames > 0 and not trial.is_over(state):
            if self._credit <= 0:
                yield
            played = trial.rehearse(self.simulator.world, state, min(self._credit, frames))
            self._credit -= played
            frames -= played


class VariantSearch:
    """The search for the best variation of one step. It may be interrupted, and resumed from a newer forecast."""

    def __init__(self, variations: Variations, rng: random.Random) -> None:
        self.step = variations.step
        self.best: Manoeuvre | None = None
        self._variations, self._rng = variations, rng
        self._tries = TRIES if WAITS in (self.step.circle_move, self.step.rectangle_move) else PAIR_TRIES
        self._failures, self._frames = FOREVER, FOREVER
        self._trial: Iterator[None] = iter(())

    @property
    def choice(self) -> Manoeuvre | None:
        """The best variation, once it is not worth waiting for a better. A slow one is worth a longer wait."""
        return self.best if self._variations.drawn >= min(self._frames / FRAMES_PER_TRY, self._tries) else None

    def hold(self, lookahead: Lookahead, start: State, *, wary: bool) -> Iterator[None]:
        """Look for the quickest variation. If `wary`, first of all for one that survives small pushes."""
        if not wary:  # the best one's success, or the present one's, may hang on the very state that it began in
            former, self.best, self._failures, self._frames = self.best, None, FOREVER, FOREVER
            self._trial = self._try(former, lookahead, start, wary) if former else iter(())
        while True:
            for _ in self._trial:  # `yield from` would close the trial when the search is interrupted
                yield
            if self._variations.drawn >= self._tries:
                return
            yield from lookahead.spend(DRAW_COST)
            self._trial = self._try(self._variations.draw(wary=wary), lookahead, start, wary)

    def _try(self, candidate: Manoeuvre, lookahead: Lookahead, start: State, wary: bool) -> Iterator[None]:
        end = start.copy()
        if not (yield from lookahead.rehearse(candidate, end, FOREVER if self._failures else self._frames - 1)):
            return
        failures, frames = 0, end.frame - start.frame
        for _ in range(ROUGH_REHEARSALS if wary else 0):
            if failures <= self._failures:
                failures += not (yield from lookahead.rehearse_roughly(candidate, start.copy(), self._rng))
        if (failures, frames) < (self._failures, self._frames):
            if self._failures and not failures:
                self._tries = self._variations.drawn + max(POLISH, frames // FRAMES_PER_TRY)
            self.best, self._failures, self._frames = candidate, failures, frames
