"""A world: the numbered levels of one file."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError, LevelError
from gfcore.levels.model import Level, require_level

MAX_LEVEL_NUMBER = 999_999_999


class MissingLevelError(LevelError, KeyError):
    """A world has no level of that number that can be used."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the message in quotes


class World(Mapping[int, Level]):
    """Levels by the game's level number, in rising order. Levels given without numbers count from 1.

    `name` is the file or bundled name. `xml` is what the file held apart from its levels, kept for saving.
    `faults` says what is wrong with each level that `load(strict=False)` has left out. Saving keeps those as they were.
    """

    faults: Mapping[int, str] = MappingProxyType({})  # for a world that an earlier release pickled

    def __init__(
        self,
        levels: Mapping[int, Level] | Iterable[Level],
        name: str = "world",
        xml: str = "",
        faults: Mapping[int, str] | None = None,
    ) -> None:
        if not isinstance(levels, Iterable):
            raise ArgumentError(f"expected levels, not {type(levels).__name__}")
        numbered = levels.items() if isinstance(levels, Mapping) else enumerate(levels, start=1)
        checked = {
            whole_number("a level number", number, 0, MAX_LEVEL_NUMBER): require_level(level)
            for number, level in numbered
        }
        self._levels = dict(sorted(checked.items()))
        self.name = name
        self.xml = xml
        self.faults = dict(faults or {})

    def __getitem__(self, number: int) -> Level:
        try:
            return self._levels[number]
        except (KeyError, TypeError):
            if isinstance(number, int) and number in self.faults:
                raise MissingLevelError(self.faults[number]) from None
            raise MissingLevelError(f"{self.name}: there is no level {number!r}; it has {self._contents()}") from None

    def __iter__(self) -> Iterator[int]:
        return iter(self._levels)

    def __len__(self) -> int:
        return len(self._levels)

    def __repr__(self) -> str:
        return f"<World {self.name!r} with {self._contents()}>"

    def _contents(self) -> str:
        numbers = list(self)
        if len(numbers) < 2:
            return f"only level {numbers[0]}" if numbers else "no levels"
        if numbers[-1] - numbers[0] == len(numbers) - 1:
            return f"levels {numbers[0]} to {numbers[-1]}"
        return f"levels {', '.join(map(str, numbers[:20]))}{', ...' if len(numbers) > 20 else ''}"
