"""Follows the legs of a route by the rules, notices when that has failed, and plans again."""

import random

from gfcore.agents.thesis.body import clamp
from gfcore.agents.thesis.legs import Leg, Task
from gfcore.agents.thesis.planner import Planner
from gfcore.agents.thesis.rules import RULES
from gfcore.agents.thesis.situation import Situation
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.levels.model import FRAME, HEIGHT, WIDTH, Point
from gfcore.physics import Move, Sensors

STUCK_FRAMES = 160  # the thesis's 1.6 s
SETTLED_FRAMES = 6
LONGEST_LEG = 1500  # frames; ends a leg that keeps moving and gets nowhere
IDLE_FRAMES = 200
NO_EDGE = -2
FLOOR = Stretch(FRAME, WIDTH - FRAME, HEIGHT - FRAME)


class Driver:
    def __init__(self, terrain: Terrain, planner: Planner, start: Point, seed: int) -> None:
        self._terrain, self._planner = terrain, planner
        self.replans = 0
        self.now = Situation(terrain, self._plan(*start, taken=0, from_start=True), random.Random(seed))

    def act(self, sensors: Sensors) -> Move:
        now = self.now
        now.sense(sensors)
        if self._has_arrived():
            missed = any(not now.taken & mask for mask, _ in now.leg.aims)
            if now.leg.then and not missed:
                now.begin(now.leg.then)
            else:
                self._replan(failed=missed)
        elif self._has_failed():
            self._replan(failed=True)
        now.assess()
        for rule in RULES:
            if (move := rule(now)) is not None:
                break
        else:
            move = Move.NOTHING
        now.morphs.record(move, now.height)
        return move

    def _has_arrived(self) -> bool:
        now, leg = self.now, self.now.leg
        if leg.task is Task.TAKE:
            return bool(now.taken & leg.diamonds) if leg.diamonds else now.frame - now.began >= IDLE_FRAMES
        if not now.launched or now.below != leg.target:
            return False
        return now.grounded or (leg.task is not Task.TIP and now.bottom + 0.02 * now.vy > leg.target.ground - 4)

    def _has_failed(self) -> bool:
        now, leg = self.now, self.now.leg
        if now.resting_frames > SETTLED_FRAMES and now.grounded and now.below != leg.stretch:
            return True
        if leg.task is Task.TIP and now.launched and leg.side * (leg.x - now.x) > 40:
            return True  # it has bounced back
        frames = now.frame - now.began
        return bool(leg.edge != NO_EDGE and min(now.still_frames, frames) > STUCK_FRAMES) or frames > LONGEST_LEG

    def _replan(self, *, failed: bool) -> None:
        now = self.now
        if failed:
            self._planner.blame(now.leg)
        self.replans += 1
        now.begin(self._plan(now.x, now.y, now.taken))
        now.still_frames = 0

    def _plan(self, x: float, y: float, taken: int, *, from_start: bool = False) -> Leg:
        stretch = self._terrain.stretch_below(x, y, 6) or self._terrain.stretch_below(x, y, 100) or FLOOR
        x = clamp(x, stretch.first, stretch.last)
        if leg := self._planner.plan(stretch, x, taken, from_start=from_start):
            return leg
        self._planner.forgive()  # with nothing else left, even a failed edge is worth another try
        return Leg(task=Task.TAKE, stretch=stretch, x=x, target=stretch, edge=NO_EDGE)
