"""Plays a plan in a world that the simulator predicts only roughly."""

import random

from gfcore.agents.planner.allowance import Budget
from gfcore.agents.planner.detours import Detour, DetourSearch, Deviation
from gfcore.agents.planner.plan import Plan
from gfcore.agents.planner.searches import Guides
from gfcore.physics import Move, Simulator, State
from gfcore_ext.control.tracking_mpc import TrackingMpc
from gfcore_ext.control.trajectory import Trajectory

Moves = tuple[int, int]

# Gaps to the course, in pixels.
ON_COURSE, UNEASY, ASTRAY = 3.0, 20.0, 55.0
SAME_PLACE = 150.0
# Frames.
CIRCLE_HORIZON, RECTANGLE_HORIZON = 300, 54
TOO_LATE = 24  # to steer clear of going astray
PERSISTENCE = 6  # for which steering must have failed
SHORTEST_PAUSE, LONGEST_PAUSE = 30, 150
OVERRUN = 12  # past the end of a course
AIRBORNE = 200  # the circle's airtime


class Pilot:
    """Steers along a plan. When that fails, it brakes and searches for a detour to `refuge`, the plan to prefer."""

    def __init__(self, plan: Plan, frame: int, refuge: Plan, guides: Guides, seed: int) -> None:
        self.detours = 0
        self._simulator, self._plan, self._guides, self._rng = plan.simulator, refuge, guides, random.Random(seed)
        self._horizon = RECTANGLE_HORIZON if plan.simulator.level.has_rectangle else CIRCLE_HORIZON
        self._mishaps: list[tuple[int, float]] = []  # the diamonds taken, and x
        self._pause: _Pause | None = None
        self._follow(plan.course, frame)

    def choose(self, state: State, allowance: Budget) -> Moves:
        """The moves for this frame, from the estimate of the present."""
        if self._pause is None:
            astray = self._steer(state, allowance)
            if astray is None:
                return self._steering.next_moves()
            search = DetourSearch(self._plan, self._note_mishap(state, astray), self._guides, self._rng)
            self._pause = _Pause(self._simulator, state, min(max(astray - 60, SHORTEST_PAUSE), LONGEST_PAUSE), search)
        elif detour := self._pause.wait(state, allowance):
            self._take(detour, self._pause)
            return self._steering.next_moves()
        return _brake(state)

    def _follow(self, course: Trajectory, frame: int) -> None:
        self._steering = TrackingMpc(course, frame, self._horizon, self._rng.getrandbits(64))
        self._last_frame, self._failing, self._resting = course.length + OVERRUN, 0, 0

    def _steer(self, state: State, allowance: Budget) -> int | None:
        """Mend the moves ahead. Returns the frames until the course is lost, once that cannot be helped."""
        steering = self._steering
        if steering.frame >= self._last_frame:
            return 0
        if self._resting:
            self._resting -= 1
            return None
        going = allowance.spend(steering.rehearse(state))
        fruitless_rounds = 1 if steering.frames_until_astray(UNEASY) is None else 3
        while going and fruitless_rounds and (gap := steering.mean_gap()) > ON_COURSE:
            going = allowance.spend(steering.improve(allowance.seconds))
            fruitless_rounds -= steering.mean_gap() > 0.9 * gap
        if steering.frames_until_astray(UNEASY) is None:
            self._resting = 3 if steering.mean_gap() < ON_COURSE else 1
        astray = steering.frames_until_astray(ASTRAY)
        self._failing = self._failing + 1 if astray is not None and astray <= TOO_LATE + self._flight(state) else 0
        return astray if self._failing >= PERSISTENCE else None

    def _flight(self, state: State) -> int:
        """The frames for which no move can change where a lone circle goes."""
        if self._simulator.level.has_rectangle:
            return 0
        ahead = state.copy()
        while ahead.airtime >= AIRBORNE and not ahead.done and ahead.frame < state.frame + self._horizon:
            self._simulator.step(ahead, frames=12)
        return ahead.frame - state.frame

    def _note_mishap(self, state: State, astray: int) -> Deviation:
        level, frame = self._simulator.level, self._plan.course.nearest(state)
        x = state.rectangle.x if level.has_rectangle else state.circle.x
        repeats = sum(taken == state.taken and abs(x - then_x) < SAME_PLACE for taken, then_x in self._mishaps)
        self._mishaps.append((state.taken, x))
        return Deviation(frame, (frame - 20 if repeats < 2 else 0, frame + astray + 12), repeats)

    def _take(self, detour: Detour, pause: "_Pause") -> None:
        course = pause.course.then(detour.way.course)
        if detour.entry is None:
            self._plan = detour.way
        else:
            course = course.then(self._plan.course, detour.entry)
        self._follow(course, pause.frame)
        self._pause = None
        self.detours += 1


class _Pause:
    """Braking for some frames, while a search runs from the state in which that should end."""

    def __init__(self, simulator: Simulator, state: State, frames: int, search: DetourSearch) -> None:
        self._simulator, self._search = simulator, search
        self._tolerance = UNEASY
        self._begin(state, frames)

    def _begin(self, state: State, frames: int) -> None:
        root, circle, rectangle = state.copy(), bytearray(), bytearray()
        for _ in range(frames):
            moves = _brake(root)
            self._simulator.step(root, *moves)
            circle.append(moves[0])
            rectangle.append(moves[1])
        self.course = Trajectory.play(self._simulator.world, state.copy(), bytes(circle), bytes(rectangle))
        self.frame, self._frames, self._work = 0, frames, self._search.work(root)

    def wait(self, state: State, allowance: Budget) -> Detour | None:
        """Search for one frame more. A character that has come to rest can wait for as long as it takes."""
        self.frame = min(self.frame + 1, self.course.length)
        if self.frame == self.course.length:
            if self.course.gap_at(self.frame, state) > self._tolerance:
                self._tolerance += UNEASY / 2  # a character that never settles must not wait for ever
                self._begin(state, min(2 * self._frames, LONGEST_PAUSE))
                return None
            if self._search.best:
                return self._search.best
        allowance.work_on(self._work)
        return None


def _brake(state: State) -> Moves:
    spin, speed = state.circle.spin, state.rectangle.vx
    return (
        Move.NOTHING if abs(spin) < 0.15 else Move.ROLL_LEFT if spin > 0 else Move.ROLL_RIGHT,
        Move.NOTHING if abs(speed) < 4 else Move.SLIDE_LEFT if speed > 0 else Move.SLIDE_RIGHT,
    )
