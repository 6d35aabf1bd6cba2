"""The agent's frame: work out where the circle is, look up the step for that situation, and steer."""

import random
from collections import deque

from gfcore.agents.oonishi.flying import rim_for_bounce, rim_for_landing, spin_towards
from gfcore.agents.oonishi.planning import Planner, Step
from gfcore.agents.oonishi.rolling import Approach
from gfcore.agents.oonishi.table import TARGET_STEP, Table, shipped_table
from gfcore.agents.oonishi.tracking import Tracker
from gfcore.core.files import StrPath
from gfcore.graphs.circle import TOP_SPEED, FlightModel, build_circle_graph
from gfcore.levels import Level
from gfcore.physics import Move, Sensors

_ROLLS = {-1: Move.ROLL_LEFT, 0: Move.NOTHING, 1: Move.ROLL_RIGHT}
_SPACING = 8
_TEETERING = 12  # how far below its platform a circle on the corner can still be steered
_JUMP_FRAMES = 300
_ESCAPE_FRAMES = 20, 150  # the range of the roll before a random jump
_STUCK_FRAMES, _STUCK_DISTANCE = 200, 12


class OonishiAgent:
    """Plans with Subgoal A* on the circle graph, and reaches each take-off with a Q-learned controller.

    `table` is a `Table`, or a file from `gfcore train`, to use in place of the shipped one.
    """

    tracks = ("circle",)

    def __init__(self, table: Table | StrPath | None = None) -> None:
        self._table = shipped_table() if table is None else table if isinstance(table, Table) else Table.load(table)

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        graph = build_circle_graph(
            level,
            spacing=_SPACING,
            speeds=TOP_SPEED // TARGET_STEP,
            gravity=self._table.gravity,
            jump_speed=self._table.jump_speed,
            air_jumps=False,
            thorough=True,
        )
        self._model: FlightModel = graph.info
        self._planner = Planner(graph)
        self._tracker = Tracker(self._model)
        self._random = random.Random(seed)
        self._approach: Approach | None = None
        self._left_ground = False
        self._escape: deque[Move] = deque()
        self._anchor, self._frames_near_anchor = level.circle, 0
        self._move = Move.NOTHING
        self._fly(0)  # plans the first route before the clock starts

    def act(self, sensors: Sensors) -> Move:
        self._tracker.update(sensors.circle, self._move)
        if self._is_stuck():
            self._shake_loose()
        if self._escape:
            self._move = self._escape.popleft()
        elif self._tracker.awaits_jump:
            self._move = Move.NOTHING
        elif self._tracker.platform >= 0:
            self._move = self._roll(self._tracker.platform, sensors.taken)
        else:
            self._move = self._fly(sensors.taken)
        return self._move

    def _roll(self, platform: int, taken: int) -> Move:
        motion, last = self._tracker.motion, self._approach
        if last and (last.is_hopeless or (self._left_ground and not _achieved(last.step, platform, taken))):
            self._planner.discourage(last.step)
            self._approach = None
        self._left_ground = False

        step = self._planner.step(platform, taken, (motion.x, self._model.platforms[platform].y))
        if step is None:
            self._shake_loose()
            return Move.NOTHING
        if self._approach is None or self._approach.step is not step:
            self._approach = Approach(self._model, self._table, platform, step)
        return self._approach_move(self._approach)

    def _approach_move(self, approach: Approach) -> Move:
        tracker = self._tracker
        if tracker.can_jump and approach.should_jump(tracker.motion, tracker.lead):
            self._left_ground = True
            return Move.JUMP
        return _ROLLS[approach.direction(tracker.motion)]

    def _fly(self, taken: int) -> Move:
        motion, last = self._tracker.motion, self._approach
        landing = self._model.landing(*motion)
        if last and not self._left_ground:  # a hop, or the corner: the approach may still be saved
            depth = motion.y - self._model.platforms[last.source].y
            if abs(depth) < _TEETERING:
                return self._approach_move(last)
            self._left_ground = depth > 0

        if landing is None or landing.bounces:
            if last is None:
                return Move.NOTHING
            goal = last.step.platform if self._left_ground else last.source
            wanted = rim_for_bounce(self._model, motion, goal, last.step.diamonds & ~taken)
        else:
            step = self._planner.step(landing.platform, taken | landing.diamonds, motion[:4])
            wanted = rim_for_landing(self._model, landing, step)
        return _ROLLS[spin_towards(motion.rim, wanted)]

    def _is_stuck(self) -> bool:
        x, y = self._tracker.motion[:2]
        self._frames_near_anchor += 1
        if abs(x - self._anchor[0]) + abs(y - self._anchor[1]) > _STUCK_DISTANCE:
            self._anchor, self._frames_near_anchor = (x, y), 0
        return self._frames_near_anchor > _STUCK_FRAMES

    def _shake_loose(self) -> None:
        """Roll a random way and jump, which frees a lodged circle and may find what the graph has missed."""
        if self._approach:
            self._planner.discourage(self._approach.step)
            self._approach = None
        roll = self._random.choice([Move.ROLL_LEFT, Move.ROLL_RIGHT])
        # A lodged circle jumps straight up, so it is the spin on coming down that kicks it clear.
        follow_through = 0 if self._tracker.platform >= 0 else _JUMP_FRAMES
        self._escape = deque([*[roll] * self._random.randrange(*_ESCAPE_FRAMES), Move.JUMP, *[roll] * follow_through])
        self._frames_near_anchor = 0


def _achieved(step: Step, platform: int, taken: int) -> bool:
    return platform == step.platform and not step.diamonds & ~taken
