"""The game loop: one decision a frame, from what the sensors give."""

import inspect
import numbers
import random
import traceback
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from gfcore.agents.conditions import Conditions, Lag, SensorFeed, WallClock, random_nudges
from gfcore.agents.protocol import Agent
from gfcore.agents.registry import AgentLike, agent_name, can_play, find_agent, make_agent
from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.jobs import Failure
from gfcore.levels.model import Level
from gfcore.physics import Move, Status
from gfcore.physics.engine import Engine, make_engine
from gfcore.physics.run import OVERFLOW_ERROR, Run
from gfcore.physics.run_parts import Nudge
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, FRAMES_PER_SECOND

SIMULATOR_FAILURES = {
    Status.OVERFLOWED: OVERFLOW_ERROR,
    Status.DIVERGED: "the simulator diverged: a character's motion is no longer finite",
}


def play(
    level: Level,
    agent: AgentLike,
    *,
    seed: int = 0,
    noise: float = 0.0,
    lag: Lag = 1,
    nudges: float = 0.0,
    engine: str = "exact",
    max_seconds: float = DEFAULT_MAX_SECONDS,
    speed_noise: float = 0.0,
    slip: float = 0.0,
    realtime: bool = False,
) -> Run:
    """Let an agent play a level.

    Args:
        level: The level to play.
        agent: An `Agent`, its class, a built-in name or "module:Class".
        seed: Fixes the noise, lag, nudges and slips, and is given to the agent.
        noise: The most that a sensed position is off, in pixels.
        lag: The age of a reading in frames: 1 (the freshest that the game gives) to 5, a `(least, most)` range to
            draw from, or "game" for the official game's usual mix.
        nudges: The mean number of sideways pushes a second.
        engine: "exact" or "pymunk".
        max_seconds: Ends a level that has no time limit.
        speed_noise: The most that a sensed speed is off, in pixels a second.
        slip: The chance, on each frame, that the last move is repeated in place of the agent's.
        realtime: Run the world at 100 Hz by the wall clock. It holds the last move while the agent thinks.

    Returns:
        The run, with the moves that the world applied and the time that each decision took. If the agent raises, the
        run ends there, scores nothing, and says why in `error`.

    Raises:
        ArgumentError: An argument is wrong, or the agent does not play this level's track.

    Example:
        >>> play(gfcore.load("rectangle")[1], "thesis", noise=1, lag="game").complete
        True
    """
    conditions = Conditions(
        noise=noise,
        lag=lag,
        nudges=nudges,
        engine=engine,
        max_seconds=max_seconds,
        speed_noise=speed_noise,
        slip=slip,
        realtime=realtime,
    )
    seed = whole_number("seed", seed)
    world = make_engine(engine, level, max_seconds)
    found = find_agent(agent)
    if not can_play(found, level):
        track = "cooperative" if level.track == "both" else level.track
        raise ArgumentError(f"the agent {agent_name(agent)} does not play {track} levels")

    match = _Match(world, conditions, seed)
    try:
        player = make_agent(found)
    except (ArgumentError, KeyboardInterrupt):
        raise  # a bad option is the caller's mistake, not the agent's
    except BaseException as error:
        match.fail(error)
    else:
        match.play(player)
    return match.record(agent_name(agent))


def describe_failure(error: BaseException) -> str:
    """One line: the exception, and where it was raised."""
    place, cause = traceback.extract_tb(error.__traceback__)[-1], Failure.of(error).cause
    return cause if place.filename == __file__ else f"{cause} ({Path(place.filename).name}, line {place.lineno})"


class _Match:
    """A run in progress."""

    def __init__(self, world: Engine[Any], conditions: Conditions, seed: int) -> None:
        self.world, self.conditions, self.seed = world, conditions, seed
        self.state = world.start()
        self.moves: list[tuple[int, int]] = []
        self.latencies: list[float] = []
        self.nudges: list[Nudge] = []
        self.stats: dict[str, float | str] = {"seed": seed, "setup_seconds": 0.0}
        self.error: str | None = None
        self._deliver = SensorFeed(world.level, conditions, seed).deliver
        self._pushes = random_nudges(world.level, conditions, seed)
        self._next_nudge = next(self._pushes, None)

    def fail(self, error: BaseException) -> None:
        if self.error is None:
            self.error, self.stats["traceback"] = describe_failure(error), Failure.of(error).traceback

    def play(self, agent: Agent) -> None:
        try:
            try:
                began = perf_counter()
                agent.setup(self.world.level, self.world.frame_limit / FRAMES_PER_SECOND, self.seed)
                self.stats["setup_seconds"] = perf_counter() - began
                self._play_frames(agent)
            finally:
                getattr(agent, "end_run", lambda: None)()
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # an agent that exits, or is cancelled, must not end a tournament
            self.fail(error)
        if self.state.status in SIMULATOR_FAILURES and self.error is None:
            self.error = SIMULATOR_FAILURES[self.state.status]

    def _play_frames(self, agent: Agent) -> None:
        state, moves, slip = self.state, self.moves, self.conditions.slip
        draw, held = random.Random(f"slips {self.seed}").random, (0, 0)
        counts_frames = self.conditions.realtime and "frame" in inspect.signature(agent.act).parameters
        act: Callable[..., object] = agent.act
        clock = WallClock() if self.conditions.realtime else None
        while not state.done:
            sensors = self._deliver(self.world.sense(state))
            began = perf_counter()
            decision = act(sensors, frame=len(moves)) if counts_frames else act(sensors)
            latency = perf_counter() - began
            chosen = split_decision(decision)
            self.latencies.append(latency)
            if clock:
                self._hold(held, clock.frame)
            held = held if slip and draw() < slip else chosen
            self._step(held)
            if clock:
                clock.wait_for(len(moves))
                self._hold(held, clock.frame)

    def _hold(self, moves: tuple[int, int], until: int) -> None:
        """Play the frames that have passed by the wall clock."""
        while len(self.moves) < until and not self.state.done:
            self._step(moves)
            self._deliver(self.world.sense(self.state))  # a late reading is of one of these frames

    def _step(self, moves: tuple[int, int]) -> None:
        if self.state.done:
            return
        if (nudge := self._next_nudge) and nudge.frame == len(self.moves):
            self.world.nudge(self.state, circle=nudge.circle, rectangle=nudge.rectangle)
            self.nudges.append(nudge)
            self._next_nudge = next(self._pushes)
        self.world.step(self.state, *moves)
        self.moves.append(moves)

    def record(self, name: str) -> Run:
        return Run(
            level=self.world.level,
            circle="".join([str(circle) for circle, _ in self.moves]),
            rectangle="".join([str(rectangle) for _, rectangle in self.moves]),
            taken=self.state.taken,
            engine=self.conditions.engine,
            max_seconds=self.conditions.max_seconds,
            nudges=tuple(self.nudges),
            agent=name,
            error=self.error,
            latencies=tuple(self.latencies),
            stats=self.stats,
        )


def split_decision(decision: object) -> tuple[int, int]:
    """Return the circle's and the rectangle's move codes. A lone move goes to the character that can make it."""
    if type(decision) is Move:
        return _LONE_MOVES[decision]
    if isinstance(decision, tuple | list) and len(decision) == 2:
        return _code(decision[0]), _code(decision[1])
    return _LONE_MOVES[_code(decision)]


_LONE_MOVES = [(int(move), 0) if move < Move.SLIDE_LEFT else (0, int(move)) for move in Move]


def _code(move: object) -> int:
    if type(move) is Move:
        return int(move)
    if isinstance(move, numbers.Integral) and not isinstance(move, bool) and 0 <= int(move) < len(Move):
        return int(move)
    raise ArgumentError(f"act must return a Move, or the circle's and the rectangle's, not {move!r}")
