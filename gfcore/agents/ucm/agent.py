"""The agent: an estimate of the state, and the cooperative navigator's legs played from it."""

from typing import Any

from gfcore.control.cooperative import navigator
from gfcore.control.tracker import Tracker
from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level
from gfcore.physics import Move, Sensors, Simulator
from gfcore_ext.agents.ucm import Team
from gfcore_ext.control.problem import CompiledProblem

ALL_DIAMONDS = 2**64 - 1


class UcmAgent:
    """Plays both characters. It simulates at most `lookahead` frames for each decision, so its runs repeat exactly.

    A pickled or copied agent keeps its options, and needs `setup` again.
    """

    tracks = ("both",)

    def __init__(self, lookahead: int = 150) -> None:
        self.lookahead = whole_number("lookahead", lookahead, 1, 1_000_000)
        self._run: tuple[Tracker, Team] | None = None

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        legs, simulator = navigator(level), Simulator(level, time_limit)
        self._run = Tracker(simulator), Team(CompiledProblem(simulator.world, ALL_DIAMONDS), legs, self.lookahead)

    def act(self, sensors: Sensors) -> tuple[Move, Move]:
        if self._run is None:
            raise ArgumentError("call setup before act")
        tracker, team = self._run
        circle, rectangle = team.act(tracker.observe(sensors), not tracker.exact)
        tracker.advance(circle, rectangle)
        return Move(circle), Move(rectangle)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_run": None}
