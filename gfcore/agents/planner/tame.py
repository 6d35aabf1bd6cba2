"""A slow run without tricks, for the search for margin to start from."""

from gfcore.agents.loop import split_decision
from gfcore.agents.planner.plan import Plan
from gfcore.agents.registry import make_agent
from gfcore.core.errors import GfcoreError
from gfcore.physics import Simulator
from gfcore.solver.atlas import Sliced

# The agent that steers along each track's graph, and the simulated frames that one of its decisions is worth.
DRIVERS = {"circle": ("oonishi", 30), "rectangle": ("thesis", 10), "both": ("ucm", 40)}


def tame_plan(simulator: Simulator, frames: int) -> Sliced[Plan | None]:
    """What a rule-based agent does on the simulator in at most `frames`."""
    name, cost = DRIVERS[simulator.level.track]
    driver, state, circle, rectangle = make_agent(name), simulator.start(), bytearray(), bytearray()
    try:
        driver.setup(simulator.level, frames / 100, 0)
        while not state.done and state.frame < frames:
            moves = split_decision(driver.act(simulator.sense(state)))
            simulator.step(state, *moves)
            circle.append(moves[0])
            rectangle.append(moves[1])
            yield cost
    except GfcoreError:
        return None
    return (yield from Plan.play(simulator, simulator.start(), bytes(circle), bytes(rectangle)))
