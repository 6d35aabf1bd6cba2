from gfcore_ext.graphs.rectangle.footing import Footing

def first_impact(
    footing: Footing, x: float, bottom: float, vx: float, vy: float, height: float, thrust: float
) -> tuple[float, bool]: ...
