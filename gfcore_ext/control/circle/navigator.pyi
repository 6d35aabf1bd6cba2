from gfcore_ext.control.navigator import Navigator
from gfcore_ext.graphs.circle.graph import CircleGraph

class CircleNavigator(Navigator):
    def __init__(self, source: CircleGraph | CircleNavigator) -> None: ...
