"""The agent's loop: play one manoeuvre, and meanwhile rehearse the next from where this one will end."""

import random
from collections.abc import Generator, Iterator

from gfcore.agents.tracking import Tracker
from gfcore.agents.ucm.orders import Goal, Order, Teamwork
from gfcore.agents.ucm.planner import Planner
from gfcore.agents.ucm.variations import Step, Variations
from gfcore.core.checks import whole_number
from gfcore.graphs.cooperative import NOWHERE, WAITS, Survey
from gfcore.levels import Level
from gfcore.physics import Move, Sensors, Simulator, State
from gfcore_ext.cooperative.manoeuvre import Manoeuvre, locate

PAUSE = 20  # frames for which both wait while no manoeuvre is ready
PAUSES_UNTIL_STUCK = 12
TRIES = 120  # rehearsals of one move before it counts as failed
PAIR_TRIES = 24  # and of two at once, before they are tried in turn
POLISH = 24  # further rehearsals after a success, in search of a quicker one
REPLAN_FRAMES = 100  # what choosing a step is charged, in simulated frames
RECHECK = 40  # frames between forecasts, once the game has strayed from the simulator
MAX_ABORTS = 2


class UcmAgent:
    """Plays both characters. It simulates at most `lookahead` frames for each decision, so its runs repeat exactly."""

    tracks = ("both",)

    def __init__(self, lookahead: int = 240) -> None:
        self.lookahead = whole_number("lookahead", lookahead, 1, 1_000_000)

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        self._survey = Survey(level)
        self._planner = Planner(self._survey)
        self._simulator = Simulator(level, time_limit)
        self._tracker = Tracker(self._simulator)
        self._dice = random.Random(seed)
        self._playing, self._step = self._pause(), None
        self._next = None
        self._variations = None
        self._homeless = self._aborts = self._credit = self._age = 0
        self._thought = self._think(self._tracker.state.copy(), self._playing.copy())

    def act(self, sensors: Sensors) -> tuple[Move, Move]:
        state = self._tracker.observe(sensors)
        self._age += 1
        if self._playing.is_over(state):
            self._begin_next(state)
            self._rethink(state)
        elif self._age >= RECHECK and not self._tracker.exact:
            self._rethink(state)
        self._credit = self.lookahead
        next(self._thought, None)
        circle, rectangle = self._playing.steer(state)
        self._tracker.advance(circle, rectangle)
        return Move(circle), Move(rectangle)

    def _pause(self) -> Manoeuvre:
        return Manoeuvre(self._survey.atlas, Order(), Order(), Teamwork(), Goal(least_frames=PAUSE, most_frames=PAUSE))

    def _shuffle(self) -> Manoeuvre:
        frames = self._dice.randint(24, 120)
        teamwork, goal = (
            Teamwork(shuffle=self._dice.getrandbits(63) + 1),
            Goal(least_frames=frames, most_frames=frames + 200),
        )
        return Manoeuvre(self._survey.atlas, Order(), Order(), teamwork, goal)

    def _begin_next(self, state: State) -> None:
        if self._step and self._playing.failed:
            self._planner.after_failure(self._step, state)
        places = locate(self._survey.atlas, state)
        self._homeless = self._homeless + 1 if NOWHERE in places else 0
        ready, self._next = self._next, None
        if ready and (ready[1] is None or ready[1].goal[:2] == places):
            self._playing, self._step = ready
            self._variations = None
        else:
            self._playing, self._step = self._pause(), None

    def _rethink(self, state: State) -> None:
        self._age = 0
        self._thought = self._think(state.copy(), self._playing.copy())

    def _rehearse(self, manoeuvre: Manoeuvre, state: State, last_frame: int) -> Generator[None, None, bool]:
        while not manoeuvre.is_over(state) and state.frame < last_frame:
            if self._credit <= 0:
                yield
            self._credit -= manoeuvre.rehearse(
                self._simulator.world, state, min(self._credit, last_frame - state.frame)
            )
        return manoeuvre.succeeded

    def _think(self, future: State, playing: Manoeuvre) -> Iterator[None]:
        limit = self._simulator.frame_limit
        succeeds = yield from self._rehearse(playing, future, limit)
        if self._step and not succeeds and not self._playing.committed and self._aborts < MAX_ABORTS:
            self._aborts += 1
            self._playing, self._step, self._next = self._pause(), None, None
            self._age = RECHECK
            return
        if self._step and self._playing.committed:
            self._aborts = 0
        if future.done:
            return
        places = locate(self._survey.atlas, future)
        if NOWHERE in places:
            self._next = None
            if self._homeless >= PAUSES_UNTIL_STUCK:
                for _ in range(TRIES):
                    self._next = (self._shuffle(), None)
                    if (yield from self._rehearse(self._next[0].copy(), future.copy(), limit)):
                        break
            return
        if self._next and self._next[1] and self._next[1].goal[:2] == places:
            if (yield from self._rehearse(self._next[0].copy(), future.copy(), limit)):
                return
        self._next = None
        step = None
        while True:
            v = self._variations
            if v is None or v.step.goal[:2] != places or v.step.goal.diamonds & future.taken:
                if self._credit < self.lookahead:
                    yield
                self._credit -= REPLAN_FRAMES
                step = step or self._planner.next_step(future, places)
                if step is None:
                    self._planner.forgive()
                    self._next = (self._shuffle(), None)
                    return
                v = self._variations = Variations(self._survey, step, future, self._dice)
            tries = TRIES if WAITS in v.step[:2] else PAIR_TRIES
            last = limit
            while v.drawn < tries:
                candidate, end = v.draw(), future.copy()
                self._credit -= 8
                if (yield from self._rehearse(candidate.copy(), end, last)):
                    if not self._next:
                        tries = v.drawn + POLISH
                    self._next, last = (candidate, v.step), end.frame - 1
            if self._next:
                return
            step = self._planner.after_failure(v.step, future)
            self._variations = None
