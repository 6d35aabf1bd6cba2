from collections.abc import Iterable

from gfcore_ext.graphs.rectangle.footing import Footing

SLIDING_SPEED: int

def build(
    footing: Footing, start: tuple[float, float], diamonds: Iterable[tuple[float, float]]
) -> tuple[bytes, bytes]: ...
