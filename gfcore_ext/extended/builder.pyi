from collections.abc import Iterable

from gfcore_ext.extended.footing import Footing

def build(
    footing: Footing, start: tuple[float, float], diamonds: Iterable[tuple[float, float]]
) -> tuple[bytes, bytes]: ...
