from typing import final

from gfcore_ext.control.navigator import Navigator
from gfcore_ext.graphs.rectangle.model import RectangleModel

@final
class RectangleNavigator(Navigator):
    def __new__(cls, model: RectangleModel, original: RectangleNavigator | None = None) -> RectangleNavigator: ...
