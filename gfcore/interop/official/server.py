"""Answers the requests of GfcoreAgent.cs with an `Agent`'s decisions."""

import argparse
import io
import json
import math
import os
import pickle
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, TextIO

from gfcore.agents import Agent, make_agent
from gfcore.agents.loop import describe_failure, split_decision
from gfcore.core.streams import take_standard_streams
from gfcore.interop.official.journal import note
from gfcore.levels import Level, Obstacle
from gfcore.physics import CircleReading, RectangleReading, Sensors
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, FRAMES_PER_SECOND


def level_of(request: dict[str, Any]) -> Level:
    """Return the level that the game describes in `Setup`."""
    seen = request["sensors"]
    return Level(
        circle=seen["circle"][:2],
        rectangle=seen["rectangle"][:2],
        diamonds=seen["diamonds"],
        obstacles=tuple(
            Obstacle(x - width // 2, y - height // 2, int(width), int(height), blocks)
            for blocks, boxes in request["obstacles"].items()
            for x, y, width, height in boxes
        ),
        time_limit=round(request["time_limit"]) if math.isfinite(request["time_limit"]) else None,
    )


class AgentServer:
    """Plays an agent for the game, in one level after another."""

    def __init__(self, agent: Agent, seed: int, max_seconds: float) -> None:
        self.agent, self.seed, self.max_seconds = agent, seed, max_seconds
        self.level = Level()
        self.taken = self.frame = 0
        self._is_playing = False

    def setup(self, request: dict[str, Any]) -> str:
        self.end_run()
        self.level, self.taken, self.frame, self._is_playing = level_of(request), 0, 0, True
        self.agent.setup(self.level, float(self.level.time_limit or self.max_seconds), self.seed)
        return "ready"

    def act(self, request: dict[str, Any]) -> str:
        seen = request["sensors"]
        left = set(map(tuple, seen["diamonds"]))
        # Readings can arrive out of order, and a diamond must not seem to come back.
        self.taken |= sum(1 << index for index, diamond in enumerate(self.level.diamonds) if diamond not in left)
        self.frame += 1
        if self._has_ended():
            self.end_run()
            return "00"
        circle, rectangle = CircleReading(*map(float, seen["circle"])), RectangleReading(*map(float, seen["rectangle"]))
        return "{}{}".format(*split_decision(self.agent.act(Sensors(circle, rectangle, self.taken))))

    def _has_ended(self) -> bool:
        """The game asks for a move or two after the end, which `play` never does."""
        is_late = self.level.time_limit is not None and self.frame > self.level.time_limit * FRAMES_PER_SECOND
        return is_late or (self.frame > 1 and self.taken.bit_count() == len(self.level.diamonds))

    def serve(self, requests: Iterable[str], answers: TextIO, journal: TextIO) -> None:
        for line in requests:
            request = json.loads(line.removeprefix("\ufeff"))  # Mono may begin with a byte order mark
            is_setup = "obstacles" in request
            note(journal, "setup" if is_setup else "act")
            began = perf_counter()
            answer = self.setup(request) if is_setup else self.act(request)
            note(journal, "answer", answer, perf_counter() - began)
            print(answer, file=answers, flush=True)
        self.end_run()

    def end_run(self) -> None:
        if self._is_playing:
            self._is_playing = False
            getattr(self.agent, "end_run", lambda: None)()


def main(arguments: Sequence[str] | None = None) -> int:
    """Serve on standard input and output until the game closes them, and return the exit status."""
    options = _parser().parse_args(arguments)
    requests, answers = (io.TextIOWrapper(pipe, "utf-8") for pipe in take_standard_streams())
    with options.journal.open("a", encoding="utf-8") as journal:
        try:
            pickled = options.pickle and options.pickle.read_bytes()
            os.chdir(options.directory)
            sys.path.append(str(Path.cwd()))
            agent = make_agent(pickle.loads(pickled) if pickled else options.agent)
            AgentServer(agent, options.seed, options.max_seconds).serve(requests, answers, journal)
        except BaseException as error:
            traceback.print_exc()
            note(journal, "error", describe_failure(error))
            return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m gfcore.interop.official", description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--agent", help="a built-in name or module:Class")
    source.add_argument("--pickle", type=Path, help="a file that holds an agent or its class")
    parser.add_argument("--directory", default=".", help="the folder in which the agent runs and its module is found")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--max-seconds", type=float, default=DEFAULT_MAX_SECONDS, help="the time to plan for if a level has no limit"
    )
    parser.add_argument("--journal", type=Path, default=Path(os.devnull), help="a file to note each decision in")
    return parser
