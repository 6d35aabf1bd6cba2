from collections.abc import Iterable

from gfcore_ext.physics.world import CompiledWorld

class CompiledWorlds:
    def __init__(self, worlds: Iterable[CompiledWorld]) -> None: ...
