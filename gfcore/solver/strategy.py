"""Which search one thread runs next."""

import dataclasses
import math
import random
from collections import Counter

import numpy as np

from gfcore.physics import State
from gfcore.solver.heuristics import HeuristicCache, Sliced
from gfcore.solver.orders import Subgoal
from gfcore.solver.solutions import ElitePool, Solution
from gfcore_ext.solver.beam import Beam
from gfcore_ext.solver.explorer import Explorer
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.heuristic.estimate import Heuristic
from gfcore_ext.solver.search import PhysicsSearch

REACH_SCALES = (1.0, 0.6, 1.5)  # a chart errs one way or the other, so some attempts use a timid or a bold one
FIRST_PATIENCE = 130_000  # frames simulated without a new diamond, after which a search gives up
RIVALS_SHARE = 0.3  # of the effort, once the level is finished
POLISH_GAIN = 0.25  # the most that polishing is expected to take off a rough line
LANES = 64  # the batch simulator is fastest on multiples of this
EFFORT_SHAPE = (50, 80)


class Strategy:
    """Explores until the level is finished, then divides its effort between other ways and polishing the best.

    It never looks at the budget: a longer one continues the same course, with ever larger searches. No one setting
    suits every level, so each attempt draws its own.
    """

    def __init__(self, atlas: HeuristicCache, first: Solution, seed: int, thread: int, memory: int) -> None:
        self.pool = ElitePool(first)
        self.frames = self.candidates = self.attempts = 0
        self.effort = np.zeros(EFFORT_SHAPE, np.int64)
        self._atlas, self._thread, self._memory = atlas, thread, memory
        self._rng = random.Random(f"{seed} {thread}")
        self._diamonds = len(atlas.simulator.level.diamonds)
        self._slice = 1024 if atlas.simulator.level.has_rectangle else 4096  # frames: a few milliseconds
        self._tried: Counter[object] = Counter()

    def work(self) -> Sliced[None]:
        """Search for ever. What is found goes into `pool`."""
        spent: Counter[object] = Counter()
        while True:
            if not self._is_finished():
                task = self._seek
            elif spent[self._rival] < RIVALS_SHARE * (spent[self._rival] + spent[self._polish]):
                task = self._rival
            else:
                task = self._polish
            before = self.frames
            yield from task()
            self.attempts += 1
            self.frames += 1  # so that even attempts that end at once use up a budget
            spent[task] += self.frames - before
            yield 1

    def _is_finished(self) -> bool:
        return self.pool.best.diamonds == self._diamonds

    def _seek(self) -> Sliced[None]:
        """Look for more diamonds, from the start or from some way along a run that has the most."""
        rng, line = self._rng, self._rng.choice(self.pool.lines)
        # The more diamonds a run has taken, the less it pays to take them all again.
        resumes = self.attempts > 0 and rng.random() < min(0.2 + line.diamonds / 20, 0.7)
        skip = int(line.frames * rng.random() ** 0.7) if resumes else 0
        g_weight, visit_penalty = (
            (rng.uniform(0, 0.5), 35 * 2 ** rng.uniform(-0.5, 2.5)) if self.attempts else (0.3, 35)
        )
        patience = FIRST_PATIENCE + self.frames // 4
        explorer = yield from self._explorer(line, skip, patience, g_weight, visit_penalty, 1.5)
        yield from self._run(explorer, self._new_family(line, skip), patience=patience)

    def _rival(self) -> Sliced[None]:
        """Look for another way, or another ending, that is not much slower than the best."""
        rng, best = self._rng, self.pool.best
        skip = rng.randint(0, best.frames * 2 // 3) if rng.random() < 0.4 else 0
        patience = 40_000 + self.frames // 20
        explorer = yield from self._explorer(best, skip, patience, rng.uniform(0.4, 0.95), 2 ** rng.uniform(2, 5), 1.2)
        bound = skip + int((best.frames - skip) * 1.35) + 50
        yield from self._run(explorer, self._new_family(best, skip), bound=bound, patience=patience)

    def _polish(self) -> Sliced[None]:
        """Race the most promising line, from the start or from some way along it."""
        rng = self._rng
        line = min(
            self.pool.lines, key=lambda it: it.frames * (1 - POLISH_GAIN * rng.uniform(0.5, 1) / (1 + it.polish))
        )
        line = dataclasses.replace(line, polish=line.polish + 1)
        self.pool.add(line)
        skip = rng.choice((0, rng.randrange(line.frames)))
        state, horizon = self._state_at(line, skip), line.frames - skip
        ghost = Ghost(self._atlas.simulator.world, state, line.circle[skip:], line.rectangle[skip:])
        survey = yield from self._atlas.survey(REACH_SCALES[0])
        guide = yield from self._atlas.guide(survey.chart, [Subgoal(d, who, 0) for d, who, _ in ghost.subgoals])

        frames = min(self.frames / 10, 150_000 * line.polish) * math.sqrt(horizon / line.frames)
        widest = self._memory // (2 * state.nbytes + 700 + horizon // 2)
        width = min(LANES * math.ceil((frames + 1) / horizon / LANES), max(widest, 4), 2**16)
        crowding, visit_penalty, cell_scale = (
            rng.choice((0.5, 2, 6)),
            rng.choice((0, 0.3, 1)),
            rng.choice((0.3, 0.6, 1)),
        )
        reference_weight = rng.choice((0, 0.3, 0.6, 0.9))
        beam = Beam(
            guide,
            state,
            rng.getrandbits(64),
            width,
            horizon,
            crowding,
            visit_penalty,
            cell_scale,
            ghost,
            reference_weight,
        )
        prefix = dataclasses.replace(line, circle=line.circle[:skip], rectangle=line.rectangle[:skip])
        yield from self._run(beam, prefix, bound=line.frames)

    def _explorer(
        self, line: Solution, skip: int, patience: int, g_weight: float, visit_penalty: float, cell_scale: float
    ) -> Sliced[Explorer]:
        guide = yield from self._fresh_guide()
        state = self._state_at(line, skip)
        memory = min(self._memory, patience // 3 * state.nbytes)  # its tables are slower for being too large
        # Fewer walkers go deep sooner, which is what an easy level needs.
        walkers = LANES if self.attempts else LANES // 2
        return Explorer(
            guide, state, self._rng.getrandbits(64), memory, g_weight, visit_penalty, cell_scale, walkers=walkers
        )

    def _fresh_guide(self) -> Sliced[Heuristic]:
        """Threads begin with the chart's or the route's best order, then favour fast ones that are little tried."""
        reach_scale = self._rng.choices(REACH_SCALES, (2, 1, 1))[0] if self.attempts else REACH_SCALES[0]
        chart, orders = yield from self._atlas.survey(reach_scale)
        fastest = min(orders, key=lambda order: order.frames)
        if self.attempts:
            scale = 0.1 * min(fastest.frames, 1500) + 20
            lags = [0, *(order.frames - fastest.frames for order in orders[1:])]
            weights = [
                (1 + lag / scale) ** -2 / (1 + self._tried[order.key]) for order, lag in zip(orders, lags, strict=True)
            ]
            order = self._rng.choices(orders, weights)[0]
        else:
            order = orders[0] if self._thread % 2 else fastest
        self._tried[order.key] += 1
        return (yield from self._atlas.guide(chart, order.subgoals))

    def _run(
        self, attempt: PhysicsSearch, prefix: Solution, *, bound: float = math.inf, patience: float = math.inf
    ) -> Sliced[None]:
        """Run a search that starts where `prefix` ends, until it has taken no new diamond for `patience` frames."""
        last_frame = int(min(self._atlas.start.frame + bound, self._atlas.simulator.frame_limit + 1))
        seeking = not self._is_finished()
        diamonds, end, spent, tried = attempt.progress
        gained_at, going = 0, True
        try:
            while going and spent - gained_at < patience:
                if seeking and self._is_finished():  # by another thread
                    seeking, patience = False, FIRST_PATIENCE / 4
                going = attempt.advance(self._slice, last_frame)
                had, ended, spent_before, tried_before = diamonds, end, spent, tried
                diamonds, end, spent, tried = attempt.progress
                self.frames += spent - spent_before
                self.candidates += tried - tried_before
                gained_at = spent if diamonds > had else gained_at
                if (diamonds, end) != (had, ended) and diamonds >= self.pool.best.diamonds:
                    self.pool.add(prefix.continued(*attempt.best_moves(), diamonds))
                yield spent - spent_before
        finally:
            attempt.add_effort(self.effort)

    def _new_family(self, line: Solution, skip: int) -> Solution:
        return Solution(line.circle[:skip], line.rectangle[:skip], 0, (self._thread, self.attempts + 1))

    def _state_at(self, line: Solution, frames: int) -> State:
        state = self._atlas.start.copy()
        circle, rectangle = (np.frombuffer(moves[:frames], np.uint8) for moves in (line.circle, line.rectangle))
        self._atlas.simulator.run(state, circle, rectangle)
        return state
