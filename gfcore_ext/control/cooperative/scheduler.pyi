from gfcore_ext.graphs.cooperative.reachability import Reachability

class Scheduler:
    def __init__(self, reachability: Reachability) -> None: ...
