"""Follows the legs of a route by the rules, notices when that has failed, and plans again."""

import random

from gfcore.agents.thesis.legs import Task
from gfcore.agents.thesis.planner import Planner
from gfcore.agents.thesis.rules import choose_move
from gfcore.agents.thesis.situation import Situation
from gfcore.agents.thesis.steering import steer
from gfcore.levels.model import Point
from gfcore.physics import Move, Sensors

STUCK_FRAMES = 160  # the thesis's 1.6 s
SETTLED_FRAMES = 6
LONGEST_LEG = 1500  # frames; ends a leg that keeps moving and gets nowhere
WAITING_FRAMES = 200
REBOUND = 40  # pixels back from a step, after which a tip has failed


class Driver:
    def __init__(self, planner: Planner, start: Point, seed: int) -> None:
        self._planner = planner
        self.now = Situation(planner.terrain, planner.plan(*start, taken=0, from_start=True), random.Random(seed))
        self.replans = 0

    def act(self, sensors: Sensors) -> Move:
        now = self.now
        now.sense(sensors)
        if self._has_arrived():
            missed = any(not now.taken & bit for bit, _ in now.leg.aims)
            if now.leg.then and not missed:
                now.begin(now.leg.then)
            else:
                self._replan(failed=missed)
        elif self._has_failed():
            self._replan(failed=True)
        steer(now)
        move = choose_move(now)
        now.morphs.record(move, now.height)
        return move

    def _has_arrived(self) -> bool:
        now, leg = self.now, self.now.leg
        if leg.task is Task.TAKE:
            return bool(now.taken & leg.diamond)
        if leg.task is Task.WAIT:
            return now.frame - now.began >= WAITING_FRAMES
        if not now.launched or now.below != leg.target:
            return False
        return now.grounded or (leg.task is not Task.TIP and now.bottom + 0.02 * now.vy > leg.target.ground - 4)

    def _has_failed(self) -> bool:
        now, leg = self.now, self.now.leg
        frames = now.frame - now.began
        is_astray = now.resting_frames > SETTLED_FRAMES and now.grounded and now.below != leg.stretch
        is_stuck = leg.task is not Task.WAIT and min(now.still_frames, frames) > STUCK_FRAMES
        has_bounced = leg.task is Task.TIP and now.launched and leg.side * (leg.x - now.x) > REBOUND
        return is_astray or is_stuck or has_bounced or frames > LONGEST_LEG

    def _replan(self, *, failed: bool) -> None:
        now = self.now
        if failed:
            self._planner.blame(now.leg)
        self.replans += 1
        now.begin(self._planner.plan(now.x, now.y, now.taken))
        now.still_frames = 0
