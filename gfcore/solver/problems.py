"""A level, a goal and who may be moved, as the kernels want them."""

from dataclasses import dataclass
from typing import Self

from gfcore.core.checks import one_of
from gfcore.core.errors import LevelError
from gfcore.levels import Level, require_level
from gfcore.levels.model import Character
from gfcore.physics import Run, Simulator, State
from gfcore.physics.goals import Collect, Goal, Reach, checked_goal, is_sandbox
from gfcore.physics.run_parts import Checkpoint
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.portfolio import digits_of

CONTROLS: tuple[Character, ...] = ("circle", "rectangle", "both")


@dataclass(frozen=True)
class Problem:
    simulator: Simulator
    goal: Goal | None
    control: Character

    @classmethod
    def of(cls, level: Level, goal: object, control: str | None, max_seconds: float, *, endless: bool = False) -> Self:
        """`control` defaults to all who play."""
        if not (require_level(level).has_circle or level.has_rectangle):
            raise LevelError(f"{level.origin or 'the level'}: there is no character to play")
        controlled = level.track if control is None else one_of("control", control, CONTROLS)
        level.require_characters(controlled)
        checked = checked_goal(goal, level, controlled)
        return cls(Simulator(level, max_seconds, endless=endless or is_sandbox(level, checked)), checked, controlled)

    @property
    def level(self) -> Level:
        return self.simulator.level

    @property
    def targets(self) -> int:
        """How many things there are to achieve."""
        return 1 if isinstance(self.goal, Reach) else len((self.goal or self.level).diamonds)

    def compile(self, frame_skip: int = 1, margin: float = 0, *, window: bool = False) -> CompiledProblem:
        goal, destination = self.goal, None
        if isinstance(goal, Reach):
            destination = (goal.character == "rectangle", *goal.position, goal.within, goal.speed)
        return CompiledProblem(
            self.simulator.world,
            goal.mask if isinstance(goal, Collect) else 2 ** len(self.level.diamonds) - 1,
            destination,
            circle=self.control != "rectangle",
            rectangle=self.control != "circle",
            frame_skip=frame_skip,
            margin=margin,
            window=window,
        )

    def run_of(self, moves: bytes, taken: int, start: State | None, agent: str, **stats: float | str) -> Run:
        """The run that a search has found, by simulating these very moves. `start` is None for the level's own."""
        circle, rectangle = digits_of(moves)
        return Run(
            level=self.level,
            circle=circle,
            rectangle=rectangle,
            taken=taken,
            max_seconds=self.simulator.max_seconds,
            start=None if start is None else Checkpoint.of(start),
            goal=self.goal,
            agent=agent,
            stats=stats,
        )
