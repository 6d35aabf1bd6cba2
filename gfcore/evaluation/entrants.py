"""An agent as an evaluation holds it: ready to be copied for each run, and with a fingerprint for the journal."""

import contextlib
import copy
import inspect
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import ModuleType

from gfcore.agents import BUILT_IN, AgentLike
from gfcore.agents.registry import definition, find_agent
from gfcore.core.errors import ArgumentError
from gfcore.core.jobs import Failure, run_jobs
from gfcore.core.jobs.fingerprints import defining_module, fingerprint, is_users, source_digest
from gfcore.core.jobs.worker import pack
from gfcore.levels import Level

TRACKS = ("rectangle", "circle", "both")


@dataclass(frozen=True)
class Entrant:
    """`agent` is a name for a worker to import, or an object; `packed` is that object, if it can be sent to one."""

    agent: AgentLike
    tracks: tuple[str, ...] = TRACKS
    fingerprint: str = ""
    former_digest: str | None = None  # what the first release's journals knew it by, if that still identifies it
    packed: bytes | None = field(default=None, repr=False)
    failure: Failure | None = None  # of importing it

    @property
    def is_built_in(self) -> bool:
        return isinstance(self.agent, str) and _bare_name(self.agent) in BUILT_IN

    @property
    def can_travel(self) -> bool:
        return isinstance(self.agent, str) or self.packed is not None

    def plays(self, level: Level) -> bool:
        return level.track in self.tracks

    def fresh(self) -> AgentLike:
        """The agent as it was given, so that no run sees what another has left in it."""
        if isinstance(self.agent, _Packed):
            unpacked: AgentLike = pickle.loads(self.agent.content)
            return unpacked
        found = find_agent(self.agent)  # a name, too, may stand for an instance
        try:
            return copy.deepcopy(found)
        except Exception:
            return found

    def __reduce__(self) -> tuple[object, ...]:
        return Entrant, (self.agent if self.packed is None else _Packed(self.packed),)


@dataclass(frozen=True)
class _Packed:
    content: bytes


@dataclass(frozen=True)
class _Findings:
    tracks: tuple[str, ...]
    fingerprint: str
    former_digest: str | None


def enter(agent: AgentLike, *, isolated: bool, timeout: float | None) -> Entrant:
    """Look an agent over. If `isolated`, a module that is not yet imported is imported only in a worker."""
    if not isinstance(agent, str):
        return _enter_object(agent)
    if _bare_name(agent) not in BUILT_IN and _module_name(agent) in sys.modules:
        return _enter_object(find_agent(agent))
    in_worker = isolated and ":" in _bare_name(agent)
    workers, timeout = (1, timeout) if in_worker else (0, None)
    [found] = run_jobs(_examine_name, {agent: agent}, _Findings, workers=workers, timeout=timeout).results.values()
    if isinstance(found, Failure):
        return Entrant(agent, failure=Failure(f"on import: {found.cause}", found.traceback))
    return Entrant(agent, **vars(found))


def _bare_name(name: str) -> str:
    return name.partition(",")[0].strip()


def _module_name(name: str) -> str:
    return _bare_name(name).partition(":")[0]


def _examine_name(name: str) -> _Findings:
    """Only the sources and the options count, as every worker imports the module anew."""
    try:
        found = find_agent(name)
    except ArgumentError as error:
        if isinstance(error.__cause__, SystemExit):  # the agent's doing, and not a mistake in its name
            raise error.__cause__ from None
        raise
    modules = sys.modules.get(_module_name(name)), defining_module(definition(found))
    return _examine(found, fingerprint(getattr(found, "keywords", {}), *modules))


def _enter_object(agent: AgentLike) -> Entrant:
    found = find_agent(agent)
    module = defining_module(definition(found))
    return Entrant(found, **vars(_examine(found, fingerprint(found, module))), packed=_packed(found, module))


def _examine(found: AgentLike, digest: str) -> _Findings:
    defined = definition(found)  # type: ignore[arg-type]
    module = defining_module(defined)
    has_no_settings = inspect.isclass(defined) or (inspect.isfunction(defined) and not defined.__closure__)
    former = source_digest(module) if has_no_settings and is_users(module) else None
    return _Findings(tuple(each for each in TRACKS if each in getattr(defined, "tracks", TRACKS)), digest, former)


def _packed(agent: AgentLike, module: ModuleType | None) -> bytes | None:
    """A user's class goes with its code and the globals that it reads, which an import might not reproduce."""
    with contextlib.suppress(ArgumentError), _by_value(module):
        return pack(agent)
    with contextlib.suppress(ArgumentError):
        return pack(agent)
    return None


@contextlib.contextmanager
def _by_value(module: ModuleType | None) -> Iterator[None]:
    import cloudpickle  # type: ignore[import-untyped]

    with contextlib.ExitStack() as undo:
        if module and is_users(module) and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
