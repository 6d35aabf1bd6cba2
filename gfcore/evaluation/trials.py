"""One run of an evaluation, as a job that any process can do."""

import contextlib
import dataclasses
import functools
import hashlib
import inspect
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gfcore.agents import AgentLike, play
from gfcore.agents.conditions import Conditions
from gfcore.agents.registry import definition, find_agent
from gfcore.levels import Level, level_to_dict


@dataclass(frozen=True)
class Outcome:
    """What came of a run, before any bonus is applied. Latencies are in seconds."""

    diamonds: int
    complete: bool
    seconds: float
    error: str | None
    latency_p99: float
    latency_max: float


@dataclass(frozen=True)
class Trial:
    name: str
    agent: AgentLike
    world: str
    number: int
    level: Level
    seed: int
    conditions: Conditions

    @functools.cached_property
    def key(self) -> str:
        """A digest of everything that decides the outcome, so that a changed level, agent or setting is played anew."""
        setting = [self.name, self.world, self.number, self.seed, dataclasses.asdict(self.conditions)]
        described = json.dumps([setting, level_to_dict(self.level), _source_digest(self.agent)])
        return hashlib.sha256(described.encode()).hexdigest()[:32]


def run_trial(trial: Trial) -> Outcome:
    with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not end up in the results
        run = play(trial.level, trial.agent, seed=trial.seed, **dataclasses.asdict(trial.conditions))
    p99, longest = np.percentile(run.latencies or [0.0], [99, 100]).tolist()
    return Outcome(run.diamonds, run.complete and run.error is None, run.seconds, run.error, p99, longest)


def _source_digest(agent: AgentLike) -> str:
    defined = definition(find_agent(agent))
    try:
        source = Path(
            inspect.getfile(defined if inspect.isclass(defined) or inspect.isroutine(defined) else type(defined))
        )
        return hashlib.sha256(source.read_bytes()).hexdigest()
    except (OSError, TypeError):
        return ""  # defined at a prompt
