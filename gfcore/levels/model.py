"""The immutable description of a level."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from gfcore.core.checks import flag, one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError, LevelError, MissingCharacterError, UnsupportedLevelError
from gfcore_ext.core import constants

Point = tuple[float, float]
Character = Literal["circle", "rectangle", "both"]
Checked = TypeVar("Checked")

WIDTH, HEIGHT, FRAME = constants.ARENA_WIDTH, constants.ARENA_HEIGHT, constants.WALL
MAX_DIAMONDS, MAX_OBSTACLES = constants.MAX_DIAMONDS, constants.MAX_OBSTACLES
MAX_COORDINATE = 10_000  # official levels park a character as far out as -5000
MAX_TIME_LIMIT = 1_000_000
PARKED: Point = (-1000.0, -1000.0)

# The game creates obstacles in this order, and its physics depends on it.
OBSTACLE_ORDER: tuple[Character, ...] = ("both", "rectangle", "circle")


@dataclass(frozen=True)
class Obstacle:
    """A fixed box. `x`, `y` is its top-left corner, or its centre if `centered`."""

    x: float
    y: float
    width: int
    height: int
    blocks: Character = "both"
    centered: bool = False

    def __post_init__(self) -> None:
        _checked(one_of, "blocks", self.blocks, OBSTACLE_ORDER)
        if _checked(flag, "centered", self.centered) != self.centered:
            raise LevelError(f"centered must be True or False, not {self.centered!r}")
        _settle(
            self,
            x=coordinate("x", self.x),
            y=coordinate("y", self.y),
            width=_whole("width", self.width, MAX_COORDINATE),
            height=_whole("height", self.height, MAX_COORDINATE),
            centered=bool(self.centered),
        )

    @property
    def center(self) -> Point:
        return (self.x, self.y) if self.centered else (self.x + self.width // 2, self.y + self.height // 2)

    @property
    def left(self) -> float:
        return self.x - self.width // 2 if self.centered else self.x

    @property
    def top(self) -> float:
        return self.y - self.height // 2 if self.centered else self.y

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        return self.left, self.top, self.right, self.bottom


@dataclass(frozen=True, kw_only=True)
class Level:
    """One puzzle. Positions are centres in pixels, with y growing downwards.

    Lists and arrays are accepted and stored as tuples. Obstacles are put in the game's order: those that block both
    characters, then only the rectangle, then only the circle, each kind in the order given.

    `xml` is the element that the level was read from, kept so that saving loses nothing. `origin` names its file and
    number in messages. Neither these nor `description` count when levels are compared.
    """

    circle: Point = PARKED
    rectangle: Point = PARKED
    diamonds: tuple[Point, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    time_limit: int | None = None
    moving_parts: tuple[str, ...] = ()
    description: str = field(default="", compare=False)
    origin: str = field(default="", compare=False, repr=False)
    xml: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        diamonds = _items("diamonds", self.diamonds, object, MAX_DIAMONDS)
        obstacles = _items("obstacles", self.obstacles, Obstacle, MAX_OBSTACLES)
        for name in ("description", "origin", "xml"):
            if not isinstance(getattr(self, name), str):
                raise LevelError(f"{name} must be text, not {getattr(self, name)!r}")
        _settle(
            self,
            circle=_point("circle", PARKED if self.circle is None else self.circle),
            rectangle=_point("rectangle", PARKED if self.rectangle is None else self.rectangle),
            diamonds=tuple(_point(f"diamonds[{index}]", diamond) for index, diamond in enumerate(diamonds)),
            obstacles=tuple(sorted(obstacles, key=lambda obstacle: OBSTACLE_ORDER.index(obstacle.blocks))),
            time_limit=None if self.time_limit is None else _whole("time_limit", self.time_limit, MAX_TIME_LIMIT),
            moving_parts=_items("moving_parts", self.moving_parts, str, MAX_OBSTACLES),
        )

    @property
    def has_circle(self) -> bool:
        return min(self.circle) > 0

    @property
    def has_rectangle(self) -> bool:
        return min(self.rectangle) > 0

    @property
    def track(self) -> Character:
        return "both" if self.has_circle and self.has_rectangle else "circle" if self.has_circle else "rectangle"

    def obstacles_blocking(self, character: Character) -> tuple[Obstacle, ...]:
        """The obstacles that stop "circle" or "rectangle", or that stop "both" of them, in the game's order."""
        blocking = ("both", one_of("character", character, OBSTACLE_ORDER))
        return tuple([obstacle for obstacle in self.obstacles if obstacle.blocks in blocking])

    def require_characters(self, character: Character) -> None:
        """Refuse a level in which "circle", "rectangle" or one of "both" does not play."""
        for name, plays in (("rectangle", self.has_rectangle), ("circle", self.has_circle)):
            if character in (name, "both") and not plays:
                raise MissingCharacterError(f"{self.origin or 'this level'} has no {name}")

    def require_static(self) -> None:
        """Refuse a level whose moving parts gfcore cannot plan or simulate."""
        if self.moving_parts:
            place = f"{self.origin}: " if self.origin else ""
            raise UnsupportedLevelError(f"{place}moving parts are not supported: {', '.join(self.moving_parts)}")


def require_level(level: object) -> Level:
    """Return `level`, if it is one. Passing a whole world is the usual slip."""
    if not isinstance(level, Level):
        raise ArgumentError(f"expected a Level, such as load('circle')[1], not {type(level).__name__}")
    return level


def coordinate(name: str, value: object) -> float:
    return _checked(real_number, name, value, -MAX_COORDINATE, MAX_COORDINATE)


def _whole(name: str, value: object, high: int) -> int:
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    return _checked(whole_number, name, number, 1, high)


def _checked(check: Callable[..., Checked], *arguments: object) -> Checked:
    """Apply an argument check to a part of a level."""
    try:
        return check(*arguments)
    except ArgumentError as error:
        raise LevelError(str(error)) from None


def _point(name: str, value: Any) -> Point:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise LevelError(f"{name} must be a pair (x, y), not {value!r}") from None
    return coordinate(f"{name} x", x), coordinate(f"{name} y", y)


def _items(name: str, values: object, kind: type, limit: int) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) == 0:
        raise LevelError(f"{name} must be a sequence, not {values!r}")
    items = tuple(values)
    if len(items) > limit:
        raise LevelError(f"{len(items)} {name} are too many: the limit is {limit}")
    for index, item in enumerate(items):
        if not isinstance(item, kind):
            raise LevelError(f"{name}[{index}] must be of type {kind.__name__}, not {item!r}")
    return items


def _settle(frozen: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(frozen, name, value)
