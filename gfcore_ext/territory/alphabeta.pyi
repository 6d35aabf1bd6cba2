from gfcore_ext.territory.rules import Board

DEEPEST: int

class Searcher:
    def __init__(self, table_bits: int) -> None: ...
    def run(self, board: Board, seconds: float, max_depth: int, max_nodes: int) -> tuple[int, int, int, int]: ...
