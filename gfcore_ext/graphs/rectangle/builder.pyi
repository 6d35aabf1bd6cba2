from gfcore_ext.graphs.rectangle.model import RectangleModel

SLIDING_SPEED: int

def build(model: RectangleModel) -> tuple[bytes, bytes]: ...
