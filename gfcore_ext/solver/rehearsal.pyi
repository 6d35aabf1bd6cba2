from gfcore_ext.control.navigator import Navigator
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.physics.states import CompiledState

def rehearse(
    problem: CompiledProblem, navigator: Navigator, start: CompiledState, frames: int, tries: int
) -> tuple[bytes, bytes, int, int, int]: ...
