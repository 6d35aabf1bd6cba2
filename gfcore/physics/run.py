"""One attempt at a level: its moves, its result and its file."""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat
from gfcore.levels import Level, level_from_dict, level_to_dict, require_level
from gfcore.physics.engine import ENGINES, Engine, EngineState, make_engine
from gfcore.physics.goals import Collect, Goal, checked_goal, goal_from_dict, goal_to_dict, is_sandbox
from gfcore.physics.moves import Moves, digits, paired_codes
from gfcore.physics.run_parts import Checkpoint, Nudge
from gfcore.physics.simulator import Simulator
from gfcore.physics.state import ELEVATOR_COLUMNS, State, Status
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, FRAMES_PER_SECOND

__all__ = ["COMPLETION_BONUS", "DIAMOND_BONUS", "FRAMES_PER_SECOND", "Run", "score"]

RUN_FILE = FileFormat("gfcore-run", "gfcore run")
COMPLETION_BONUS, DIAMOND_BONUS = 1000, 100
OVERFLOW_ERROR = "the simulator overflowed: the characters touch more shapes at once than a state has room for"


def score(
    *,
    diamonds: int,
    complete: bool,
    seconds: float,
    time_limit: int | None,
    completion_bonus: float = COMPLETION_BONUS,
    diamond_bonus: float = DIAMOND_BONUS,
) -> float:
    """The game's formula: a bonus for each diamond, and for finishing a share of another by the time left."""
    time_left = max(time_limit - seconds, 0) / time_limit if time_limit else 1.0
    for_finishing = real_number("completion_bonus", completion_bonus, 0) * time_left * complete
    return real_number("diamond_bonus", diamond_bonus, 0) * diamonds + for_finishing


@dataclass(frozen=True, kw_only=True, repr=False)
class Run:
    """The moves made on a level, and what came of them.

    `Run.simulate` finds the result by playing the moves. The constructor takes the caller's word for it.
    Two runs are equal whatever their `latencies` and `stats`, which differ from one machine to the next.
    """

    level: Level
    circle: str = ""  # one digit a frame; the shorter of the two is padded with 0
    rectangle: str = ""
    taken: int = 0  # bit i is set if diamond i was taken
    engine: str = "exact"  # or "pymunk"
    max_seconds: float = DEFAULT_MAX_SECONDS
    start: Checkpoint | None = None  # None is the level's own start
    nudges: tuple[Nudge, ...] = ()
    goal: Goal | None = None  # None is every diamond
    agent: str | None = None
    error: str | None = None  # why the agent or the simulator stopped early
    latencies: tuple[float, ...] = field(default=(), compare=False)  # seconds taken by each decision
    stats: Mapping[str, float | str | None] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        self._check_types()
        circle, rectangle = map(digits, paired_codes(self.circle, self.rectangle))
        for name, value in {
            "circle": circle,
            "rectangle": rectangle,
            "taken": whole_number("taken", self.taken, 0, 2 ** len(self.level.diamonds) - 1),
            "max_seconds": real_number("max_seconds", self.max_seconds, 0),
            "goal": checked_goal(self.goal, self.level),
            "nudges": tuple(sorted(self.nudges, key=lambda nudge: nudge.frame)),
            "latencies": _durations(self.latencies),
            "stats": dict(self.stats),
        }.items():
            object.__setattr__(self, name, value)

    def _check_types(self) -> None:
        require_level(self.level)
        one_of("engine", self.engine, ENGINES)
        if self.start is not None and (not isinstance(self.start, Checkpoint) or self.engine != "exact"):
            raise ArgumentError("start must be a Checkpoint, and needs the exact engine")
        if not isinstance(self.nudges, tuple | list) or not all(isinstance(nudge, Nudge) for nudge in self.nudges):
            raise ArgumentError("nudges must be a sequence of Nudge")
        if not isinstance(self.agent, str | None) or not isinstance(self.error, str | None):
            raise ArgumentError("agent and error must each be a string or None")
        if not isinstance(self.stats, Mapping) or not all(
            isinstance(name, str) and isinstance(value, int | float | str | None) for name, value in self.stats.items()
        ):
            raise ArgumentError("stats must map names to numbers or strings")

    @classmethod
    def simulate(
        cls, level: Level, circle: Moves = "", rectangle: Moves = "", *, start: State | None = None, **fields: Any
    ) -> Self:
        """Play the moves and return the run that really happens, without any moves left over after its end.

        Args:
            level: The level to play.
            circle: The circle's moves, one a frame, as digits or whole numbers.
            rectangle: The rectangle's.
            start: A state of this level to begin from, which is not changed.
            **fields: Any of the run's other fields.

        Returns:
            The run, with its result.

        Raises:
            ArgumentError: A move or a field is wrong, or `start` is of another level.

        Example:
            >>> Run.simulate(Level(circle=(100, 720), diamonds=[(300, 720)]), circle="2" * 500).complete
            True
        """
        if not isinstance(start, State | None):
            raise ArgumentError(f"start must be a State, not {type(start).__name__}")
        checkpoint = None if start is None else Checkpoint.of(start)
        first, second = map(digits, paired_codes(circle, rectangle))
        return cls(level=level, circle=first, rectangle=second, start=checkpoint, **fields).replay()

    @property
    def first_frame(self) -> int:
        return self.start.frame if self.start else 0

    @property
    def frames(self) -> int:
        """The level's clock at the end, which includes any frames before a mid-level start."""
        return self.first_frame + len(self.circle)

    @property
    def seconds(self) -> float:
        return self.frames / FRAMES_PER_SECOND

    @property
    def diamonds(self) -> int:
        """How many diamonds were taken."""
        return self.taken.bit_count()

    @property
    def complete(self) -> bool:
        return self.diamonds == len(self.level.diamonds)

    @property
    def reached(self) -> bool:
        """Whether the goal is met at the end; without one, the same as `complete`. A `Reach` takes a replay."""
        if self.goal is None:
            return self.complete
        return (
            not self.goal.mask & ~self.taken if isinstance(self.goal, Collect) else self.goal.is_met(self.final_state())
        )

    @property
    def official(self) -> bool:
        """Whether the moves alone, played from the level's start, give this result in the official game."""
        return self.engine == "exact" and self.start is None and not self.nudges and self.error != OVERFLOW_ERROR

    def score(self, completion_bonus: float = COMPLETION_BONUS, diamond_bonus: float = DIAMOND_BONUS) -> float:
        """The run's score, or 0 if its agent failed. The default bonuses are those of the 2014 competition."""
        earned = score(
            diamonds=self.diamonds,
            complete=self.complete,
            seconds=self.seconds,
            time_limit=self.level.time_limit,
            completion_bonus=completion_bonus,
            diamond_bonus=diamond_bonus,
        )
        return earned if self.error is None else 0.0

    def summary(
        self, completion_bonus: float = COMPLETION_BONUS, diamond_bonus: float = DIAMOND_BONUS
    ) -> dict[str, Any]:
        """The result in plain types, under the attributes' names."""
        names = ("diamonds", "taken", "complete", "frames", "seconds", "engine", "agent", "error")
        return {name: getattr(self, name) for name in names} | {"score": self.score(completion_bonus, diamond_bonus)}

    def replay(self, engine: str | None = None) -> Self:
        """Play the moves again, on the run's own engine or another, and return what happens."""
        run = self if engine is None else dataclasses.replace(self, engine=engine)
        end = run.final_state()
        played = end.frame - run.first_frame
        if end.status is Status.OVERFLOWED and run.error is None:
            run = dataclasses.replace(run, error=OVERFLOW_ERROR)
        return dataclasses.replace(run, circle=run.circle[:played], rectangle=run.rectangle[:played], taken=end.taken)

    def final_state(self) -> Any:
        """Play the moves again and return the engine's state after the last."""
        engine, state = self._begin()
        for circle, rectangle in self._stretches(engine, state):
            engine.run(state, circle, rectangle)
        return state

    def trace(self) -> NDArray[np.float32]:
        """Play the moves again and return a row for the end of each frame, as `Simulator.trace` does."""
        engine, state = self._begin()
        return np.concatenate([engine.trace(*moves, state=state) for moves in self._stretches(engine, state)])

    def elevator_trace(self) -> NDArray[np.float32]:
        """Play the moves again and return `State.elevators` for each row of `trace`: (frames, elevators, 6)."""
        if not self.level.elevators:
            return np.empty((len(self.trace()), 0, ELEVATOR_COLUMNS), np.float32)
        engine, state = self._begin()
        frames = [
            state.elevators
            for stretch in self._stretches(engine, state)
            for circle, rectangle in zip(*stretch, strict=True)
            if engine.step(state, int(circle), int(rectangle))
        ]
        return np.array(frames, np.float32).reshape(-1, len(self.level.elevators), ELEVATOR_COLUMNS)

    def _begin(self) -> tuple[Engine[Any], Any]:
        endless = is_sandbox(self.level, self.goal)
        if self.start:
            simulator = Simulator(self.level, self.max_seconds, endless=endless)
            return simulator, self.start.resume(simulator)
        engine = make_engine(self.engine, self.level, self.max_seconds, endless=endless)
        return engine, engine.start()

    def _stretches(self, engine: Engine[Any], state: EngineState) -> Iterator[tuple[str, str]]:
        """Yield the moves from one nudge to the next, and apply each nudge once the caller has played up to it."""
        played = 0
        for nudge in self.nudges:
            until = nudge.frame - self.first_frame
            if 0 <= until <= len(self.circle):
                yield self.circle[played:until], self.rectangle[played:until]
                played = until
                if not state.done:
                    engine.nudge(state, circle=nudge.circle, rectangle=nudge.rectangle)
        yield self.circle[played:], self.rectangle[played:]

    def to_dict(self) -> dict[str, Any]:
        """The content of the run's file."""
        stored = {item.name: getattr(self, item.name) for item in dataclasses.fields(self)}
        stored |= {
            "level": level_to_dict(self.level),
            "start": self.start and dataclasses.asdict(self.start),
            "goal": self.goal and goal_to_dict(self.goal),
            "nudges": [dataclasses.asdict(nudge) for nudge in self.nudges],
            "latencies": list(self.latencies),
        }
        for_readers = {"diamonds": self.diamonds, "seconds": self.seconds, "complete": self.complete}
        return {**RUN_FILE.header, **for_readers, **stored}

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """Undo `to_dict`. Keys that this release does not know are ignored."""
        data = RUN_FILE.upgrade(data)
        if missing := [key for key in ("level", "circle", "rectangle", "taken") if key not in data]:
            raise ArgumentError(f"the run has no {missing[0]!r}")
        stored = _known(cls, data)
        stored["goal"] = None if data.get("goal") is None else goal_from_dict(data["goal"])
        stored["level"] = level_from_dict(data["level"], strict=False)
        try:
            stored["start"] = None if data.get("start") is None else Checkpoint(**_known(Checkpoint, data["start"]))
            stored["nudges"] = [Nudge(**_known(Nudge, nudge)) for nudge in data.get("nudges", ())]
        except TypeError as error:
            raise ArgumentError(f"the run's start or nudges are malformed: {error}") from error
        return cls(**stored)

    def save(self, path: StrPath) -> None:
        """Write the run and its level as JSON, one key a line."""
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in self.to_dict().items())
        write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a file that `save` wrote. Its result is taken as written; `replay` checks it."""
        return RUN_FILE.load(path, cls.from_dict)

    def __repr__(self) -> str:
        return f"<Run: {self.diamonds} of {len(self.level.diamonds)} diamonds in {self.seconds:.2f} s, {self.engine}>"


def _known(kind: type, record: Any) -> dict[str, Any]:
    """The entries of a record that are fields of a dataclass."""
    return {item.name: record[item.name] for item in dataclasses.fields(kind) if item.name in record}


def _durations(values: object) -> tuple[float, ...]:
    try:
        seconds = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"latencies must be numbers: {error}") from error
    if seconds.ndim != 1 or not np.all(np.isfinite(seconds) & (seconds >= 0)):
        raise ArgumentError("latencies must be a flat sequence of seconds")
    return tuple(seconds.tolist())
