"""The agent's loop: play one manoeuvre, and meanwhile rehearse the next from where this one will end."""

import random
from collections.abc import Iterator

from gfcore.agents.ucm.orders import Goal, Order, Teamwork
from gfcore.agents.ucm.planner import Planner
from gfcore.agents.ucm.rehearsal import TRIES, Lookahead, VariantSearch
from gfcore.agents.ucm.variations import Step, Variations
from gfcore.control.tracker import Tracker
from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs.cooperative import NOWHERE, CooperativeModel
from gfcore.levels import Level
from gfcore.physics import Move, Sensors, Simulator, State
from gfcore_ext.control.cooperative.manoeuvre import Manoeuvre, locate

LEAST_PAUSE = 20  # frames for which both hold still while no manoeuvre is ready
PAUSE_CREDIT = 3000  # a pause lasts long enough to simulate this many frames
STUCK = 280  # frames spent in no place; longer than any fall
RECHECK = 40  # frames between forecasts, once the game has strayed from the simulator
DOUBTS_TO_ABORT = 2  # failed forecasts in a row
MAX_ABORTS = 2  # in a row; after that the move is risked


class UcmAgent:
    """Plays both characters. It simulates at most `lookahead` frames for each decision, so its runs repeat exactly."""

    tracks = ("both",)

    def __init__(self, lookahead: int = 150) -> None:
        self.lookahead = whole_number("lookahead", lookahead, 1, 1_000_000)
        self._team: Team | None = None

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        self._team = Team(
            CooperativeModel(level), Lookahead(Simulator(level, time_limit), self.lookahead), random.Random(seed)
        )

    def act(self, sensors: Sensors) -> tuple[Move, Move]:
        if self._team is None:
            raise ArgumentError("call setup before act")
        return self._team.act(sensors)


class Team:
    """The two characters during one run."""

    def __init__(self, model: CooperativeModel, lookahead: Lookahead, rng: random.Random) -> None:
        self.tracker = Tracker(lookahead.simulator)
        self.planner = Planner(model)
        self.step: Step | None = None  # the one being played; None during a pause or random moves
        self._model, self._lookahead, self._rng = model, lookahead, rng
        self._playing = self._pause()
        self._search: VariantSearch | None = None  # for the next step
        self._escape: Manoeuvre | None = None  # what to do next when there is no step to take
        self._frames_adrift = self._began = self._doubts = self._aborts = self._thought_age = 0
        self._thought = self._think(self.tracker.state.copy())

    def act(self, sensors: Sensors) -> tuple[Move, Move]:
        state = self.tracker.observe(sensors)
        self._thought_age += 1
        if self._doubts >= DOUBTS_TO_ABORT and self._aborts < MAX_ABORTS and not self._playing.committed:
            self._aborts += 1
            self._begin(self._pause(), None, state)
        elif self._playing.is_over(state):
            self._move_on(state)
        elif self._thought_age >= RECHECK and not self.tracker.exact:
            self._rethink(state)
        self._lookahead.renew()
        next(self._thought, None)
        circle, rectangle = self._playing.steer(state)
        self.tracker.advance(circle, rectangle)
        return Move(circle), Move(rectangle)

    @property
    def _is_stuck(self) -> bool:
        return self._frames_adrift >= STUCK

    def _move_on(self, state: State) -> None:
        if self.step:
            self._aborts = 0
            if self._playing.failed:
                self.planner.after_failure(self.step, state)
        places = locate(self._model.table, state)
        if NOWHERE not in places:
            self._frames_adrift = 0
        elif not self.step:
            self._frames_adrift += state.frame - self._began
        search = self._search
        if search and search.choice and search.step.starts_at(places, state.taken):
            self._search = None
            self._begin(search.choice, search.step, state)
        else:
            self._begin(self._escape or self._pause(length=3 if self._is_stuck else 1), None, state)

    def _begin(self, manoeuvre: Manoeuvre, step: Step | None, state: State) -> None:
        self._playing, self.step, self._escape, self._doubts = manoeuvre, step, None, 0
        self._began = state.frame
        self._rethink(state)

    def _rethink(self, state: State) -> None:
        self._thought, self._thought_age = self._think(state.copy()), 0

    def _think(self, future: State) -> Iterator[None]:
        """Forecast the end of the present manoeuvre, and prepare what is to follow it."""
        if not (yield from self._lookahead.rehearse(self._playing, future)) and self.step:
            self._doubts += 1
            return
        self._doubts, self._escape = 0, None
        if future.done:
            return
        places = locate(self._model.table, future)
        if NOWHERE not in places:
            yield from self._prepare_step(future, places)
        elif self._is_stuck:
            yield from self._prepare_escape(future)

    def _prepare_step(self, future: State, places: tuple[int, int]) -> Iterator[None]:
        step = None
        while True:
            if not (self._search and self._search.step.starts_at(places, future.taken)):
                yield from self._lookahead.spend(self._lookahead.frames)
                step = step or self.planner.next_step(future, places)
                if step is None:
                    self.planner.forgive()
                    self._search, self._escape = None, self._random_moves()
                    return
                self._search = VariantSearch(Variations(self._model, step, future, self._rng), self._rng)
            yield from self._search.hold(self._lookahead, future, wary=not self.tracker.exact)
            if self._search.best:
                return
            step, self._search = self.planner.after_failure(self._search.step, future), None

    def _prepare_escape(self, future: State) -> Iterator[None]:
        """Look for the random moves that leave both with the best route. If none ends in a place, any will do."""
        self._escape, best = self._random_moves(), (-1, 0.0)
        for _ in range(TRIES):
            burst, end = self._random_moves(), future.copy()
            if (yield from self._lookahead.rehearse(burst, end)):
                yield from self._lookahead.spend(self._lookahead.frames)
                prospects = self.planner.prospects(end, locate(self._model.table, end))
                if prospects > best:
                    self._escape, best = burst, prospects

    def _pause(self, length: int = 1) -> Manoeuvre:
        frames = length * max(LEAST_PAUSE, PAUSE_CREDIT // self._lookahead.frames)
        goal = Goal(least_frames=frames, most_frames=frames)
        return Manoeuvre(self._model.table, Order(), Order(), Teamwork(), goal)

    def _random_moves(self) -> Manoeuvre:
        frames, seed = self._rng.randint(24, 120), self._rng.randint(1, 2**63)
        goal = Goal(least_frames=frames, most_frames=frames + 300)
        return Manoeuvre(self._model.table, Order(), Order(), Teamwork(seed=seed), goal)
