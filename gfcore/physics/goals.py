"""What a run may aim for, other than every diamond."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level, Point
from gfcore.levels.model import MAX_COORDINATE, Character
from gfcore.physics.engine import EngineState
from gfcore_ext.core.constants import MAX_DIAMONDS

CHARACTERS = ("circle", "rectangle")


@dataclass(frozen=True)
class Reach:
    """Bring a character's centre to a place, and stop there.

    Args:
        position: The place, in pixels.
        within: How far from it the centre may be.
        speed: How fast the character may still move, in pixels a second. Above 50 it may pass through in flight.
        character: "circle" or "rectangle". It may be left out where only one is controlled.

    Example:
        >>> Reach((800, 720), within=10, speed=5, character="circle").position
        (800.0, 720.0)
    """

    position: Point
    within: float = 10
    speed: float = 5
    character: Character | None = None

    def __post_init__(self) -> None:
        try:
            x, y = self.position
        except (TypeError, ValueError):
            raise ArgumentError(f"position must be a pair (x, y), not {self.position!r}") from None
        position = tuple(real_number("position", value, -MAX_COORDINATE, MAX_COORDINATE) for value in (x, y))
        object.__setattr__(self, "position", position)
        for name in ("within", "speed"):
            object.__setattr__(self, name, real_number(name, getattr(self, name), 0, MAX_COORDINATE))
        if self.character is not None:
            one_of("character", self.character, CHARACTERS)

    def is_met(self, state: EngineState) -> bool:
        """Whether the character is there, and slow enough."""
        body = state.rectangle if self.character == "rectangle" else state.circle
        return math.dist(body[:2], self.position) <= self.within and math.hypot(body.vx, body.vy) <= self.speed


@dataclass(frozen=True, init=False)
class Collect:
    """Take some of the diamonds, named by their places in `level.diamonds`. Others may be taken on the way.

    Example:
        >>> Collect([2, 0]).diamonds
        (0, 2)
    """

    diamonds: tuple[int, ...]

    def __init__(self, diamonds: Iterable[int]) -> None:
        if isinstance(diamonds, str) or not isinstance(diamonds, Iterable):
            raise ArgumentError(f"Collect takes a sequence of diamonds' numbers, not {diamonds!r}")
        numbers = {whole_number("a diamond", number, 0, MAX_DIAMONDS - 1) for number in diamonds}
        object.__setattr__(self, "diamonds", tuple(sorted(numbers)))

    @property
    def mask(self) -> int:
        """Bit i is set if diamond i is wanted."""
        return sum(1 << number for number in self.diamonds)


Goal = Reach | Collect


def checked_goal(goal: object, level: Level, controlled: Character | None = None) -> Goal | None:
    """Return `goal`, with a `Reach`'s character filled in, if it suits the level and whoever is controlled."""
    if not isinstance(goal, Reach | Collect | None):
        raise ArgumentError(f"goal must be a Reach, a Collect or None, not {goal!r}")
    if isinstance(goal, Collect) and goal.mask >> len(level.diamonds):
        raise ArgumentError(f"the goal names diamond {goal.diamonds[-1]}, but the level has {len(level.diamonds)}")
    if not isinstance(goal, Reach):
        return goal
    controlled = controlled or level.track
    character = goal.character or controlled
    if character == "both":
        raise ArgumentError("both characters are controlled, so the goal must name its character")
    level.require_characters(character)
    if controlled not in (character, "both"):
        raise ArgumentError(f"the goal is for the {character}, which is not controlled")
    return dataclasses.replace(goal, character=character)


def is_sandbox(level: Level, goal: Goal | None) -> bool:
    """A level with no diamonds ends at once, unless there is a place to reach."""
    return isinstance(goal, Reach) and not level.diamonds


def goal_to_dict(goal: Goal) -> dict[str, Any]:
    return {"kind": type(goal).__name__.lower(), **dataclasses.asdict(goal)}


def goal_from_dict(data: object) -> Goal:
    if not isinstance(data, Mapping):
        raise ArgumentError(f"a goal must be an object, not {data!r}")
    kind = Reach if one_of("a goal's kind", data.get("kind"), ("reach", "collect")) == "reach" else Collect
    try:
        return kind(**{field.name: data[field.name] for field in dataclasses.fields(kind)})
    except KeyError as error:
        raise ArgumentError(f"the goal has no {error}") from None
