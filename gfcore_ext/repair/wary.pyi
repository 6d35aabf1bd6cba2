from gfcore_ext.repair.caution import Caution
from gfcore_ext.solver.beam import Beam
from gfcore_ext.solver.explorer import Explorer

class WaryExplorer(Explorer):
    def heed(self, caution: Caution) -> None: ...

class WaryBeam(Beam):
    def heed(self, caution: Caution) -> None: ...
