"""The game loop: one decision a frame, from what the sensors give."""

import numbers
import traceback
from pathlib import Path
from time import perf_counter
from typing import Any

from gfcore.agents.conditions import Conditions, Lag, SensorFeed, random_nudges
from gfcore.agents.protocol import Agent
from gfcore.agents.registry import AgentLike, agent_name, can_play, find_agent, make_agent
from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels.model import Level
from gfcore.physics import Move
from gfcore.physics.engine import Engine, make_engine
from gfcore.physics.run import FRAMES_PER_SECOND, Run
from gfcore.physics.run_parts import Nudge

AGENT_FAILURES = (Exception, SystemExit)  # an agent that calls sys.exit() must not end a tournament


def play(
    level: Level,
    agent: AgentLike,
    *,
    seed: int = 0,
    noise: float = 0.0,
    lag: Lag = 1,
    nudges: float = 0.0,
    engine: str = "exact",
    max_seconds: float = 120,
) -> Run:
    """Let an agent play a level, and return the run with the time that each decision took.

    `agent` is an `Agent`, its class, a built-in name or "module:Class". If it raises, the run ends there, scores
    nothing, and says why in `error`.

    `noise` is the most that a sensed position is off, in pixels. `lag` is the age of a reading in frames: 1 (the
    freshest that the game gives) to 5, a `(least, most)` range to draw from, or "game" for the official game's usual
    mix. `nudges` is the mean number of sideways pushes a second. `seed` fixes all three, and is given to the agent.
    `engine` is "exact" or "pymunk". `max_seconds` ends a level that has no time limit.
    """
    conditions = Conditions(noise=noise, lag=lag, nudges=nudges, engine=engine, max_seconds=max_seconds)
    seed = whole_number("seed", seed)
    world = make_engine(engine, level, max_seconds)
    found = find_agent(agent)
    if not can_play(found, level):
        track = "cooperative" if level.track == "both" else level.track
        raise ArgumentError(f"the agent {agent_name(agent)} does not play {track} levels")

    match = _Match(world, conditions, seed)
    try:
        player = make_agent(found)
    except ArgumentError:
        raise  # a bad option is the caller's mistake, not the agent's
    except AGENT_FAILURES as error:
        match.error = describe_failure(error)
    else:
        match.play(player)
    return match.record(agent_name(agent))


def describe_failure(error: BaseException) -> str:
    """One line: the exception, and where it was raised."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    message = " ".join(traceback.format_exception_only(error)[-1].split())
    return message if place.filename == __file__ else f"{message} ({Path(place.filename).name}, line {place.lineno})"


class _Match:
    """A run in progress."""

    def __init__(self, world: Engine[Any], conditions: Conditions, seed: int) -> None:
        self.world, self.conditions, self.seed = world, conditions, seed
        self.state = world.start()
        self.moves: list[tuple[int, int]] = []
        self.latencies: list[float] = []
        self.nudges: list[Nudge] = []
        self.setup_seconds = 0.0
        self.error: str | None = None

    def play(self, agent: Agent) -> None:
        began = perf_counter()
        try:
            agent.setup(self.world.level, self.world.frame_limit / FRAMES_PER_SECOND, self.seed)
        except AGENT_FAILURES as error:
            self.error = describe_failure(error)
        else:
            self.setup_seconds = perf_counter() - began
            self._play_frames(agent)

    def _play_frames(self, agent: Agent) -> None:
        world, state, moves, level = self.world, self.state, self.moves, self.world.level
        deliver = SensorFeed(level, self.conditions, self.seed).deliver
        pushes = random_nudges(level, self.conditions, self.seed)
        nudge = next(pushes, None)
        while not state.done:
            sensors = deliver(world.sense(state))
            try:
                began = perf_counter()
                decision = agent.act(sensors)
                latency = perf_counter() - began
                circle, rectangle = split_decision(decision)
            except AGENT_FAILURES as error:
                self.error = describe_failure(error)
                return
            if nudge and nudge.frame == len(moves):
                world.nudge(state, circle=nudge.circle, rectangle=nudge.rectangle)
                self.nudges.append(nudge)
                nudge = next(pushes)
            world.step(state, circle, rectangle)
            moves.append((circle, rectangle))
            self.latencies.append(latency)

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
            stats={"seed": self.seed, "setup_seconds": self.setup_seconds},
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
