from gfcore_ext.solver.beam import Beam
from gfcore_ext.solver.explorer import Explorer
from gfcore_ext.solver.robustness import RobustnessCheck

class WaryExplorer(Explorer):
    def heed(self, caution: RobustnessCheck) -> None: ...

class WaryBeam(Beam):
    def heed(self, caution: RobustnessCheck) -> None: ...
