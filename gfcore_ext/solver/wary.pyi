from gfcore_ext.solver.beam import Beam
from gfcore_ext.solver.explorer import Explorer
from gfcore_ext.solver.robustness import Caution

class WaryExplorer(Explorer):
    def heed(self, caution: Caution) -> None: ...

class WaryBeam(Beam):
    def heed(self, caution: Caution) -> None: ...
