"""Which search one thread runs next."""

import dataclasses
import math
import os
import random
from collections import Counter

import numpy as np

from gfcore.physics import State
from gfcore.solver.atlas import Atlas, Sliced
from gfcore.solver.lines import Line, Pool
from gfcore.solver.orders import Errand
from gfcore_ext.solver.attempt import Attempt
from gfcore_ext.solver.beam import Beam
from gfcore_ext.solver.explorer import Explorer
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.guide import Guide

SLICE = 1024  # frames between looks at the clock
DARINGS = (1.0, 0.6, 1.5)
EFFORT_SHAPE = (50, 80)
LOG = None


def P(name, default):
    return float(os.environ.get(name, default))


class Strategy:
    """Explores until the level is finished, then divides its effort between fresh ways and polishing the best.

    It never looks at the budget: a longer one continues the same course, with ever wider searches.
    """

    def __init__(self, atlas: Atlas, first: Line, seed: int, thread: int, memory: int) -> None:
        self.pool = Pool(first)
        self.frames = self.candidates = self.attempts = 0
        self.effort = np.zeros(EFFORT_SHAPE, np.int64)
        self._atlas, self._thread, self._memory = atlas, thread, memory
        self._dice = random.Random(f"{seed} {thread}")
        self._diamonds = len(atlas.simulator.level.diamonds)
        self._tried: Counter[object] = Counter()
        self._fresh_frames = 0

    def work(self) -> Sliced[None]:
        """Search for ever. What is found goes into `pool`."""
        while True:
            before = self.frames
            if self.pool.best.diamonds < self._diamonds:
                yield from self._seek()
            elif self._fresh_frames < P("FRESH", 0.3) * (self.frames - self._sought):
                yield from self._rival()
                self._fresh_frames += self.frames - before
            else:
                yield from self._polish()
            self.attempts += 1
            self.frames += 1
            yield 1

    _sought = 0
    _order = None

    def _seek(self) -> Sliced[None]:
        """Look for more diamonds, from the start or from some way along a run that has the most."""
        line = self._dice.choice(self.pool.lines)
        skip = self._dice.randint(0, line.frames) if self.attempts > 1 and self._dice.random() < 0.3 else 0
        guide = yield from self._fresh_guide()
        first = self.attempts == 0
        haste = 0.3 if first else self._dice.uniform(0, 0.5)
        boredom = 10 if first else 10 * 2 ** self._dice.uniform(-1, 2.5)
        explorer = Explorer(guide, self._state_at(line, skip), self._seed(), self._memory, haste, boredom, 1.5)
        patience = P("PAT", 80000) + self.frames // 4
        yield from self._run(explorer, self._new_family(line, skip), patience=patience, label=("seek", haste, boredom, skip), seeking=True)
        self._sought = self.frames

    def _rival(self) -> Sliced[None]:
        """Look for another way altogether."""
        best, start = self.pool.best, self._atlas.start
        guide = yield from self._fresh_guide()
        bound = int(best.frames * 1.35) + 50
        if self._dice.random() < P("RB", 0.3):
            attempt = self._beam(guide, start, bound, self.frames / 10)
            label = ("rivalbeam",)
        else:
            haste, boredom = self._dice.uniform(0.4, 0.95), 2 ** self._dice.uniform(1, 3.5)
            attempt = Explorer(guide, start, self._seed(), self._memory, haste, boredom, 1.2)
            label = ("rival", haste, boredom)
        yield from self._run(attempt, self._new_family(best, 0), bound=bound, patience=40000 + self.frames // 20 if label[0] == "rival" else math.inf, label=label)

    def _polish(self) -> Sliced[None]:
        """Race a line from some way along it."""
        line = min(self.pool.lines, key=lambda line: line.frames * (1 - P("OPT", 0.25) / (1 + line.polish) * self._dice.uniform(0.5, 1)))
        line = dataclasses.replace(line, polish=line.polish + 1)
        self.pool.add(line)
        skip = 0 if self._dice.random() < P("WHOLE", 0.5) else self._dice.randrange(line.frames)
        state = self._state_at(line, skip)
        ghost = Ghost(self._atlas.simulator.world, state, line.circle[skip:], line.rectangle[skip:])
        survey = yield from self._atlas.survey(DARINGS[0])
        guide = yield from self._atlas.guide(survey.chart, [Errand(d, who, 0) for d, who, _ in ghost.errands])
        loyalty = self._dice.choice(eval(os.environ.get("LOY", "(0.0, 0.3, 0.6, 0.9)")))
        frames = min(self.frames / P("DIV", 12), 150_000 * line.polish) * (1 - skip / line.frames) ** 0.5
        beam = self._beam(guide, state, line.frames - skip, frames, ghost, loyalty)
        prefix = dataclasses.replace(line, circle=line.circle[:skip], rectangle=line.rectangle[:skip])
        yield from self._run(beam, prefix, bound=line.frames, label=("polish", loyalty, skip > 0, self._last))

    def _beam(self, guide: Guide, state: State, horizon: int, frames: float, ghost: Ghost | None = None, loyalty: float = 0) -> Beam:
        widest = self._memory // (2 * state.nbytes + 600 + horizon)
        width = max(min(int(frames / horizon), widest), int(P("MINW", 48)))
        crowding = self._dice.choice(eval(os.environ.get("CR", "(0.5, 2, 6)")))
        boredom = self._dice.choice(eval(os.environ.get("BO", "(0, 0.3, 1)")))
        grain = self._dice.choice(eval(os.environ.get("GR", "(0.3, 0.6, 1)")))
        self._last = crowding, boredom, grain
        return Beam(guide, state, self._seed(), width, horizon, crowding, boredom, grain, ghost, loyalty)

    def _fresh_guide(self) -> Sliced[Guide]:
        """Favours orders that look fast and have been tried least."""
        daring = DARINGS[0] if self.attempts == 0 else self._dice.choices(DARINGS, (2, 1, 1))[0]
        chart, orders = yield from self._atlas.survey(daring)
        if self.attempts == 0:
            order = orders[0] if self._thread % 2 else min(orders, key=lambda order: order.frames)
        else:
            fastest = min(order.frames for order in orders)
            scale = 0.1 * min(fastest, 1500) + 20
            weights = [
                (1 + (order.frames - fastest) * (index > 0) / scale) ** -2 / (1 + self._tried[order.key])
                for index, order in enumerate(orders)
            ]
            order = self._dice.choices(orders, weights)[0]
        self._tried[order.key] += 1
        self._order = daring, order.key
        return (yield from self._atlas.guide(chart, order.errands))

    def _run(self, attempt: Attempt, prefix: Line, *, bound: float = math.inf, patience: float = math.inf, label=None, seeking=False) -> Sliced[None]:
        """Run a search that starts where `prefix` ends, until it has taken no new diamond for `patience` frames."""
        last_frame = int(min(self._atlas.start.frame + bound, self._atlas.simulator.frame_limit + 1))
        diamonds, end, spent, tried = attempt.progress
        gained_at, going = 0, True
        was = self.pool.best.frames
        try:
            while going and spent - gained_at < patience:
                if seeking and self.pool.best.diamonds == self._diamonds and spent > 60000:
                    break
                going = attempt.advance(SLICE, last_frame)
                before, (diamonds, end, spent, tried) = (diamonds, end, spent, tried), attempt.progress
                self.frames, self.candidates = self.frames + spent - before[2], self.candidates + tried - before[3]
                if diamonds > before[0]:
                    gained_at = spent
                if (diamonds, end) != before[:2] and diamonds >= self.pool.best.diamonds:
                    circle, rectangle = attempt.best_moves()
                    self.pool.add(Line(prefix.circle + circle, prefix.rectangle + rectangle, diamonds, prefix.family, prefix.polish))
                yield spent - before[2]
        finally:
            attempt.add_effort(self.effort)
            if LOG is not None:
                LOG.append((label, spent, diamonds == self._diamonds, diamonds, end, bound, was, self._order))

    def _new_family(self, line: Line, skip: int) -> Line:
        return Line(line.circle[:skip], line.rectangle[:skip], 0, (self._thread, self.attempts + 1))

    def _state_at(self, line: Line, frames: int) -> State:
        state = self._atlas.start.copy()
        circle, rectangle = (np.frombuffer(moves[:frames], np.uint8) for moves in (line.circle, line.rectangle))
        self._atlas.simulator.run(state, circle, rectangle)
        return state

    def _seed(self) -> int:
        return self._dice.getrandbits(64)
