"""One run of an evaluation, as a job that any process can do."""

import dataclasses
import functools
import hashlib
import json
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gfcore.agents import play
from gfcore.agents.conditions import Conditions
from gfcore.core.errors import UnsupportedLevelError
from gfcore.core.files import write_atomically
from gfcore.core.jobs import Failure
from gfcore.evaluation.entrants import Entrant
from gfcore.levels import Level, level_to_dict

FIRST_CONDITIONS = ("noise", "lag", "nudges", "engine", "max_seconds")  # those that the first release had


@dataclass(frozen=True)
class Outcome:
    """What came of a run, before any bonus is applied. Latencies are in seconds."""

    diamonds: int
    complete: bool
    seconds: float
    error: str | None
    latency_p99: float
    latency_max: float
    traceback: str = ""
    failed_run: str = ""  # as JSON, if the agent raised

    @classmethod
    def of(cls, result: "Outcome | Failure") -> "Outcome":
        return cls(0, False, 0.0, result.cause, 0.0, 0.0, result.traceback) if isinstance(result, Failure) else result


@dataclass(frozen=True)
class Trial:
    name: str
    entrant: Entrant
    world: str
    number: int
    level: Level
    seed: int
    conditions: Conditions

    @functools.cached_property
    def key(self) -> str:
        """A digest of everything that decides the outcome, so that a changed level, agent or setting is played anew."""
        return self._digest(dataclasses.asdict(self.conditions), self.entrant.fingerprint)

    @property
    def former_key(self) -> str | None:
        """The key that the first release gave this run, if it could have played it."""
        first = {name: getattr(self.conditions, name) for name in FIRST_CONDITIONS}
        if self.entrant.former_digest is None or Conditions(**first) != self.conditions:
            return None
        return self._digest(first, self.entrant.former_digest)

    def refusal(self, outcome: Outcome) -> str | None:
        """Why the agent declined the level's elevators, if that is how the run ended."""
        _, refused, reason = (outcome.error or "").partition(f"{UnsupportedLevelError.__name__}: ")
        return reason if refused and self.level.elevators else None

    def keep(self, outcome: Outcome, folder: Path) -> None:
        """Save a failed run's cause and traceback, and its moves if its process lived to tell them."""
        stem = re.sub(r"[^\w.=-]+", "_", f"{self.name[:80]}-{self.world[:80]}-{self.number}-{self.seed}")
        write_atomically(
            folder / f"{stem}.txt", f"{self}: {outcome.error}\n{outcome.traceback}".encode(errors="replace")
        )
        if outcome.failed_run:
            write_atomically(folder / f"{stem}.json", outcome.failed_run + "\n")

    def _digest(self, conditions: dict[str, object], agent: str) -> str:
        setting = [self.name, self.world, self.number, self.seed, conditions]
        return hashlib.sha256(json.dumps([setting, level_to_dict(self.level), agent]).encode()).hexdigest()[:32]

    def __str__(self) -> str:
        return f"{self.name} on {self.world} level {self.number} with seed {self.seed}"


def run_trial(trial: Trial) -> Outcome:
    agent = trial.entrant.fresh()
    try:
        with _global_generators_seeded(trial.seed):
            run = play(trial.level, agent, seed=trial.seed, **dataclasses.asdict(trial.conditions))
    except UnsupportedLevelError as error:
        return Outcome.of(Failure.of(error))
    p99, longest = np.percentile(run.latencies or [0.0], [99, 100]).tolist()
    outcome = Outcome(run.diamonds, run.complete and run.error is None, run.seconds, run.error, p99, longest)
    if run.error is None:
        return outcome
    kept = dataclasses.replace(run, agent=trial.name, latencies=()).to_dict()
    return dataclasses.replace(outcome, traceback=str(run.stats.get("traceback", "")), failed_run=json.dumps(kept))


@contextmanager
def _global_generators_seeded(seed: int) -> Iterator[None]:
    """Or an agent that draws from `random` or `numpy.random` would depend on the runs before it in its process."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
