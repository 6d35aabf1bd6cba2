"""The immutable description of a level."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from gfcore.core.checks import flag, one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError, LevelError, MissingCharacterError, UnsupportedLevelError
from gfcore_ext.core import constants

Point = tuple[float, float]
Character = Literal["circle", "rectangle", "both"]
Direction = Literal["up", "down", "left", "right"]
Checked = TypeVar("Checked")

WIDTH, HEIGHT, FRAME = constants.ARENA_WIDTH, constants.ARENA_HEIGHT, constants.WALL
MAX_DIAMONDS, MAX_OBSTACLES = constants.MAX_DIAMONDS, constants.MAX_OBSTACLES
MAX_ELEVATORS = constants.MAX_ELEVATORS
MAX_COORDINATE = 10_000  # official levels park a character as far out as -5000
MAX_TIME_LIMIT = 1_000_000
PARKED: Point = (-1000.0, -1000.0)

# The game creates obstacles in this order, and its physics depends on it.
OBSTACLE_ORDER: tuple[Character, ...] = ("both", "rectangle", "circle")
# By whom an elevator blocks, also in the game's order.
ELEVATOR_LISTS: dict[Character, str] = {"rectangle": "GreenElevators", "circle": "OrangeElevators"}
SPECIAL_PLATFORM = "SpecialPlatform"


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


@dataclass(frozen=True)
class Elevator:
    """A box that blocks one character, and travels at a fixed speed once `diamonds_needed` diamonds are taken.

    `x`, `y` is its top-left corner at the start, and `end_x`, `end_y` that at the far end. It sets off in `direction`,
    or with None never. If it `repeats`, it turns round near each end; if not, it goes on past the end for ever.
    """

    x: float
    y: float
    width: int
    height: int
    end_x: float
    end_y: float
    direction: Direction | None
    blocks: Character
    diamonds_needed: int = 0
    repeats: bool = True

    def __post_init__(self) -> None:
        _checked(one_of, "blocks", self.blocks, ELEVATOR_LISTS)
        if self.direction is not None:
            _checked(one_of, "direction", self.direction, get_args(Direction))
        _settle(
            self,
            **{name: coordinate(name, getattr(self, name)) for name in ("x", "y", "end_x", "end_y")},
            width=_whole("width", self.width, MAX_COORDINATE),
            height=_whole("height", self.height, MAX_COORDINATE),
            diamonds_needed=_checked(whole_number, "diamonds_needed", self.diamonds_needed, 0, 2**31 - 1),
            repeats=_checked(flag, "repeats", self.repeats),
        )

    @property
    def center(self) -> Point:
        """At the start. Unlike an obstacle's, it keeps the half pixel of an odd size."""
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def end_center(self) -> Point:
        return self.end_x + self.width / 2, self.end_y + self.height / 2


class _InStep(tuple[str, ...]):
    """Moving parts that a level has named itself. `dataclasses.replace` hands them back, and they are named anew."""

    __slots__ = ()


@dataclass(frozen=True, kw_only=True)
class Level:
    """One puzzle. Positions are centres in pixels, with y growing downwards.

    Lists and arrays are accepted and stored as tuples. Obstacles are put in the game's order: those that block both
    characters, then only the rectangle, then only the circle, each kind in the order given. So are `elevators`.

    `moving_parts` names the game's lists that hold the elevators, and any "SpecialPlatform". It follows `elevators`,
    unless you give it: then an elevator stays only if its list is named.

    `xml` is the element that the level was read from, kept so that saving loses nothing. `origin` names its file and
    number in messages. Neither these nor `description` count when levels are compared.
    """

    circle: Point = PARKED
    rectangle: Point = PARKED
    diamonds: tuple[Point, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    time_limit: int | None = None
    moving_parts: tuple[str, ...] = _InStep()
    elevators: tuple[Elevator, ...] = ()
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
        )
        self._settle_moving_parts()

    def _settle_moving_parts(self) -> None:
        names = _items("moving_parts", self.moving_parts, str, MAX_OBSTACLES)
        given = _items("elevators", self.elevators, Elevator, MAX_OBSTACLES)
        follows = isinstance(self.moving_parts, _InStep)
        lists = {name: [each for each in given if each.blocks == blocks] for blocks, name in ELEVATOR_LISTS.items()}
        lists = {name: listed for name, listed in lists.items() if listed and (follows or name in names)}
        named = _InStep((*lists, *(name for name in names if name not in ELEVATOR_LISTS.values())))
        elevators = tuple(each for listed in lists.values() for each in listed)
        _settle(self, elevators=elevators, moving_parts=named if follows or named == names else names)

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
        """Refuse a level with moving parts, on behalf of something that knows only fixed obstacles."""
        self._refuse(self.moving_parts, "only the exact simulator and the solver handle elevators")

    def require_playable(self) -> None:
        """Refuse a level with moving parts other than `elevators`."""
        described = {ELEVATOR_LISTS[elevator.blocks] for elevator in self.elevators}
        parts = [name for name in self.moving_parts if name not in described]
        self._refuse(parts, "the level names them, but has no such `elevators`")
        if len(self.elevators) > MAX_ELEVATORS:
            self._refuse(self.moving_parts, f"the limit is {MAX_ELEVATORS} elevators")

    def _refuse(self, parts: Sequence[str], reason: str) -> None:
        if SPECIAL_PLATFORM in parts:
            reason = "the sprung platform crashes the official game when agents play"
        if parts:
            place = f"{self.origin}: " if self.origin else ""
            raise UnsupportedLevelError(f"{place}moving parts are not supported: {', '.join(parts)} ({reason})")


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
