"""gfcore's own agent: `solve` during set-up, and a `Planner` during play."""

from typing import Any

from gfcore.core.checks import real_number, thread_count, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level
from gfcore.physics import Move, Sensors
from gfcore.solver import Planner, solve
from gfcore.solver.solve import DEFAULT_BUDGET

__all__ = ["GfcoreAgent"]

# A set-up this long is a bet on a world that matches the simulator, so its run is played with no probation.
LONG_SECONDS, LONG_FRAMES = 0.2, 50_000


class GfcoreAgent:
    """Solves the level during set-up, and hands that run to a `Planner`.

    Args:
        budget: Seconds of set-up; 5 unless `frames` is given.
        frames: Simulated frames of set-up.
        threads: For set-up; by default, one for each core.
        margin: Use 0 where nothing drifts. Any more means that runs must also hold in the official game with its
            window open, and that one from a short set-up waits until the world has proved to match the simulator.
        deadline: Seconds for one decision.
        repair_frames: Simulated frames for one decision, in place of the deadline. With `frames` too, a seed and a
            thread count fix the whole run.
    """

    tracks = ("circle", "rectangle", "both")

    def __init__(
        self,
        budget: float | None = None,
        *,
        frames: int | None = None,
        threads: int | None = None,
        margin: float = 0.7,
        deadline: float = 0.005,
        repair_frames: int | None = None,
    ) -> None:
        default = DEFAULT_BUDGET if frames is None else None
        self._budget = default if budget is None else real_number("budget", budget, 0)
        self._frames = None if frames is None else whole_number("frames", frames)
        self._threads, self._margin = thread_count(threads), real_number("margin", margin, 0, 1)
        self._deadline = real_number("deadline", deadline, 0)
        self._repair_frames = None if repair_frames is None else whole_number("repair_frames", repair_frames)
        self._planner: Planner | None = None

    @property
    def drifted(self) -> bool:
        """Whether the game has strayed from the simulator in this run."""
        return self._planner is not None and self._planner.drifted

    @property
    def detours(self) -> int:
        """How many times in this run the route would not do, and a search found a way."""
        return self._planner.detours if self._planner else 0

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        self.end_run()
        options: dict[str, Any] = {
            "seed": whole_number("seed", seed) % 2**64,
            "max_seconds": time_limit,
            "window": self._margin > 0,
        }
        run = solve(level, self._budget, frames=self._frames, threads=self._threads, catch_ctrl_c=False, **options)
        is_long = (self._budget is None or self._budget >= LONG_SECONDS) and (
            self._frames is None or self._frames >= LONG_FRAMES
        )
        if is_long or not self._margin:
            options["probation"] = 0
        self._planner = Planner(level, deadline=self._deadline, frames=self._repair_frames, earlier=run, **options)

    def act(self, sensors: Sensors, frame: int | None = None) -> tuple[Move, Move]:
        if self._planner is None:
            raise ArgumentError("call setup before act")
        return self._planner.act(sensors, frame)

    def end_run(self) -> None:
        """Stop planning in the background."""
        if self._planner:
            self._planner.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the options, and needs `setup` again."""
        return vars(self) | {"_planner": None}
