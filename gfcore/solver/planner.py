"""Planning inside a loop that does not wait."""

import dataclasses
import math
import threading
from typing import Self

from gfcore.control.tracker import check_sensors
from gfcore.core.checks import MAX_THREADS, flag, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level, require_level
from gfcore.physics import Move, Run, Sensors, State
from gfcore.physics.goals import Collect, Goal, checked_goal
from gfcore.physics.simulator import LONGEST_SECONDS
from gfcore.physics.state import REFUSALS
from gfcore.solver.portfolio import UNLIMITED
from gfcore.solver.problems import Problem
from gfcore.solver.session import Session, Settings
from gfcore_ext.core.constants import MAX_DIAMONDS, MAX_SENSOR_LAG
from gfcore_ext.solver.portfolio import packed

WORKING_SHARE = 0.7  # of the deadline; the rest is for what cannot be interrupted
_MOVES = tuple(Move)


class Planner:
    """Plays a level frame by frame, for a program that runs its own loop.

    It starts at once, and plans between calls on background threads that do not hold the GIL. It follows the level's
    route by feedback, and plays the search's faster runs once the world has proved to match the simulator. Call `act`
    and `update`, and set `goal`, from one thread at a time. Close it, or use it in a `with` block.

    Args:
        level: The level, as it is at the first call of `act`.
        control: "circle" or "rectangle", if something else moves the other; by default, all who play.
        deadline: Seconds for one call of `act`.
        goal: A `Reach` or a `Collect`; by default, every diamond.
        threads: How many search in the background: 1, or 0 if `frames` is given. With 0, all is done within `act`.
        frames: Frames to simulate in one call of `act`, in place of the deadline. With no threads, the same `seed` and
            readings then give the same moves.
        seed: Seeds every random choice.
        earlier: A run from the level's start, such as `solve` gives, to begin with.
        probation: Frames for which the world must match the simulator before a searched run is played.
        window: As in `solve`.
        max_seconds: The game time for a level with no time limit; by default it has none.

    Raises:
        ArgumentError: An argument is wrong.
        LevelError: The level has no character to play, or cannot be simulated.

    Example:
        >>> level = gfcore.load("circle")[1]
        >>> world = gfcore.Simulator(level)
        >>> state = world.start()
        >>> with Planner(level, frames=2000) as planner:
        ...     while not state.done:
        ...         _ = world.step(state, *planner.act(world.sense(state)))
        >>> state.status.name
        'COMPLETE'
    """

    def __init__(
        self,
        level: Level,
        control: str | None = None,
        deadline: float = 0.002,
        *,
        goal: Goal | None = None,
        threads: int | None = None,
        frames: int | None = None,
        seed: int = 0,
        earlier: Run | None = None,
        probation: int = 150,
        window: bool = False,
        max_seconds: float = LONGEST_SECONDS,
    ) -> None:
        self._seconds, self._frames = WORKING_SHARE * real_number("deadline", deadline, 0), UNLIMITED
        if frames is not None:
            self._seconds, self._frames = math.inf, whole_number("frames", frames, 0, UNLIMITED)
        self._settings = Settings(
            threads=int(frames is None) if threads is None else whole_number("threads", threads, 0, MAX_THREADS),
            seed=whole_number("seed", seed, 0, 2**64 - 1),
            probation=whole_number("probation", probation, 0, 2**31 - 1),
            window=flag("window", window),
        )
        problem = Problem.of(level, goal, control, max_seconds, endless=True)  # the world says when it is over
        if not isinstance(earlier, Run | None) or (earlier and (earlier.level != level or earlier.start)):
            raise ArgumentError("earlier must be a Run from the start of this level")
        self._lock = threading.Lock()
        self._closed, self._updated_at, self._detours, self._spent = False, -MAX_SENSOR_LAG, 0, 0
        self._session = Session(
            problem, self._settings, moves=packed(earlier.circle, earlier.rectangle) if earlier else b""
        )

    def act(self, sensors: Sensors, frame: int | None = None) -> tuple[Move, Move]:
        """Choose this frame's moves, within the deadline.

        Args:
            sensors: The world's latest reading, which may be noisy and up to five frames old.
            frame: The world's own count of frames since the level began, if ticks can be missed. A world that misses
                a tick is taken to have held the last move.

        Returns:
            The circle's move and the rectangle's. That of a character that is not controlled is `Move.NOTHING`.

        Raises:
            ArgumentError: The reading is impossible, `frame` has gone backwards, or the planner is closed.
        """
        with self._lock:
            session = self._open_session()
            expected = session.estimator.frame
            # Just after an update, a late reading may still number the diamonds as they were.
            is_stale = expected < self._updated_at + MAX_SENSOR_LAG
            check_sensors(sensors, MAX_DIAMONDS if is_stale else len(session.problem.level.diamonds))
            if frame is not None and frame != expected and whole_number("frame", frame, 0, 2**31 - 1) < expected:
                if frame < expected - 1:
                    raise ArgumentError(f"frame has gone back from {expected - 1} to {frame}: make a new Planner")
                return session.last_moves
            if session.navigators_are_ready():
                session = self._replace(session.problem, session.state)
            try:
                circle, rectangle = session.kernel.act(sensors, frame or -1, self._seconds, self._frames)
            except REFUSALS as error:
                raise ArgumentError(f"cannot use the reading: {error}") from None
            session.last_moves = _MOVES[circle], _MOVES[rectangle]
            return session.last_moves

    def update(self, level: Level) -> None:
        """Go on in a level whose diamonds or obstacles have been added, moved or removed.

        The estimate of the characters is kept, and so is the plan as far as it still works. From now on, the readings'
        `taken` numbers the new level's diamonds. A `Collect` goal follows its diamonds by their places, or by their
        numbers if they have moved.

        Raises:
            ArgumentError: The level has other characters than before, or the planner is closed.
        """
        with self._lock:
            session = self._open_session()
            old, before = session.problem, session.state
            if require_level(level).track != old.level.track:
                raise ArgumentError("an update cannot add or remove a character: make a new Planner")
            numbers = _renumbering(old.level, level)
            goal = old.goal
            if isinstance(goal, Collect):
                goal = Collect(numbers[number] for number in goal.diamonds if number in numbers)
            problem = Problem.of(level, goal, old.control, old.simulator.max_seconds, endless=True)
            taken = sum(
                1 << new
                for number, new in numbers.items()
                if before.taken >> number & 1 and old.level.diamonds[number] == level.diamonds[new]
            )
            self._replace(problem, _transferred(before, problem, taken))
            self._updated_at = before.frame

    @property
    def goal(self) -> Goal | None:
        """A `Reach`, a `Collect`, or None for every diamond. It can be set at any time."""
        return self._session.problem.goal

    @goal.setter
    def goal(self, goal: Goal | None) -> None:
        with self._lock:
            old, state = self._open_session().problem, self._session.state
            self._replace(dataclasses.replace(old, goal=checked_goal(goal, old.level, old.control)), state)

    @property
    def level(self) -> Level:
        """The level as it was last given."""
        return self._session.problem.level

    @property
    def plan(self) -> Run | None:
        """The best run so far, or None. It starts where the world last surprised the planner. Any thread may ask."""
        return self._session.plan()

    @property
    def mode(self) -> str:
        """What the last moves came from: "feedback", "playback", "tracking", "waiting" or "joining"."""
        return self._session.kernel.mode_name

    @property
    def drifted(self) -> bool:
        """Whether the world has strayed from the simulator."""
        return not self._session.estimator.exact

    @property
    def detours(self) -> int:
        """How many times the route would not do, and the search found a way."""
        return self._detours + self._session.kernel.detours

    @property
    def frames(self) -> int:
        """How many frames have been simulated within calls of `act`."""
        return self._spent + self._session.kernel.frames

    def close(self) -> None:
        """Stop the background threads. `plan` can still be read."""
        with self._lock:
            self._closed = True
            self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_session(self) -> Session:
        if self._closed:
            raise ArgumentError("the planner is closed")
        return self._session

    def _replace(self, problem: Problem, state: State) -> Session:
        former = self._session
        self._session = Session(problem, self._settings, former, state, former.kernel.remaining_moves())
        self._detours += former.kernel.detours
        self._spent += former.kernel.frames
        former.cancel()
        return self._session


def _renumbering(old: Level, new: Level) -> dict[int, int]:
    """The new number of each diamond that is left: that of one in the same place, or its own if it has moved."""
    numbers: dict[int, int] = {}
    for number, place in enumerate(old.diamonds):
        same = [index for index, other in enumerate(new.diamonds) if other == place and index not in numbers.values()]
        if same:
            numbers[number] = same[0]
    if len(old.diamonds) == len(new.diamonds):
        numbers |= {number: number for number in set(range(len(new.diamonds))) - {*numbers, *numbers.values()}}
    return numbers


def _transferred(state: State, problem: Problem, taken: int) -> State:
    """The same characters at the same moment, in another level."""
    simulator = problem.simulator
    moved = simulator.start()
    frame = min(state.frame, simulator.frame_limit)
    simulator.place(moved, circle=state.circle, rectangle=state.rectangle, taken=taken, frame=frame)
    return moved
