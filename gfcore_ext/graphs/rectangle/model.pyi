from collections.abc import Iterable
from typing import final

from gfcore_ext.graphs.rectangle.footing import Footing

@final
class RectangleModel:
    def __new__(
        cls, footing: Footing, start: tuple[float, float], diamonds: Iterable[tuple[float, float]]
    ) -> RectangleModel: ...
    @property
    def footing(self) -> Footing: ...
