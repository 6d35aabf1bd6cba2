"""What one client works on: a level, a state of its simulator, and a planner. Each public method is a call."""

import base64
from collections.abc import Mapping
from typing import Any, TypeVar

from gfcore import __version__
from gfcore.core.checks import flag, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs import Graph, build_graph
from gfcore.levels import Level, level_from_dict, level_to_dict, load_level, loads
from gfcore.physics import CircleReading, RectangleReading, Run, Sensors, Simulator, State
from gfcore.physics.goals import Collect, Goal, Reach
from gfcore.search import find_route
from gfcore.solver import Planner, solve
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, MAX_DIAMONDS

Json = dict[str, Any]
Reading = TypeVar("Reading", CircleReading, RectangleReading)

VERSION = 1
CALLS = (
    *("hello", "load", "route", "solve"),
    *("reset", "step", "run", "snapshot", "restore"),
    *("start", "act", "update", "goal", "plan", "stop"),
)


class Loaded:
    """A level, with what has been made from it."""

    def __init__(self, level: Level, max_seconds: float) -> None:
        self.level, self.simulator = level, Simulator(level, max_seconds)
        self.state = self.simulator.start()
        self.at_rest = self.simulator.sense(self.state)  # what stands for a character that does not play
        self._graphs: dict[tuple[str, bool], Graph] = {}

    def graph(self, character: Any, extended: bool) -> Graph:
        if (key := (str(character), extended)) not in self._graphs:
            self._graphs[key] = build_graph(self.level, character, extended=extended)
        return self._graphs[key]


class Session:
    """The arguments come from JSON, and are checked by the library's own functions. docs/serve.md describes them."""

    def __init__(self) -> None:
        self._current: Loaded | None = None
        self._planner: Planner | None = None

    def hello(self) -> Json:
        return {"format": "gfcore-serve", "version": VERSION, "gfcore": __version__, "calls": CALLS}

    def load(self, world: Any = None, xml: Any = None, level: Any = 1, max_seconds: Any = DEFAULT_MAX_SECONDS) -> Json:
        if isinstance(level, dict) + (world is not None) + (xml is not None) != 1:
            raise ArgumentError("give a world or xml with a level's number, or else the level itself as an object")
        if isinstance(level, dict):
            chosen = level_from_dict(level)
        else:
            number = whole_number("level", level)
            chosen = load_level(world, number) if xml is None else loads(xml, strict=False)[number]
        self._current = Loaded(chosen, max_seconds)
        self.stop()
        return {"level": level_to_dict(chosen), "track": chosen.track}

    def route(
        self,
        method: Any = "auto",
        character: Any = None,
        extended: Any = False,
        start: Any = None,
        taken: Any = (),
        budget: Any = None,
        iterations: Any = None,
        seed: Any = 0,
    ) -> Json:
        graph = self._loaded.graph(character, flag("extended", extended))
        route = find_route(
            graph, method, start=start, taken=_mask(taken), budget=budget, iterations=iterations, seed=seed
        )
        return route.to_dict() | {"positions": route.positions.tolist()}

    def solve(
        self,
        budget: Any = None,
        frames: Any = None,
        seed: Any = 0,
        threads: Any = None,
        goal: Any = None,
        control: Any = None,
        frame_skip: Any = 1,
        robust: Any = False,
        polish: Any = True,
        from_state: Any = False,
    ) -> Json:
        loaded = self._loaded
        run = solve(
            loaded.level,
            budget,
            frames=frames,
            seed=seed,
            threads=threads,
            goal=_goal(goal),
            control=control,
            frame_skip=frame_skip,
            robust=flag("robust", robust),
            polish=flag("polish", polish),
            start=loaded.state if flag("from_state", from_state) else None,
            max_seconds=loaded.simulator.max_seconds,
            catch_ctrl_c=False,
        )
        return _describe_run(run)

    def reset(self) -> Json:
        loaded = self._loaded
        loaded.state = loaded.simulator.start()
        return _describe_state(loaded.state)

    def step(self, circle: Any = 0, rectangle: Any = 0, frames: Any = 1) -> Json:
        loaded = self._loaded
        loaded.simulator.step(loaded.state, circle, rectangle, frames)
        return _describe_state(loaded.state)

    def run(self, circle: Any = "", rectangle: Any = "") -> Json:
        loaded = self._loaded
        loaded.simulator.run(loaded.state, circle, rectangle)
        return _describe_state(loaded.state)

    def snapshot(self) -> Json:
        return {"snapshot": base64.b64encode(self._loaded.state.to_bytes()).decode()}

    def restore(self, snapshot: Any) -> Json:
        loaded = self._loaded
        try:
            content = base64.b64decode(snapshot, validate=True)
        except (TypeError, ValueError):
            raise ArgumentError("snapshot must be the text that the call snapshot gave") from None
        loaded.state = loaded.simulator.state_from_bytes(content)
        return _describe_state(loaded.state)

    def start(
        self,
        control: Any = None,
        deadline: Any = None,
        goal: Any = None,
        threads: Any = None,
        frames: Any = None,
        seed: Any = 0,
    ) -> Json:
        timing = {} if deadline is None else {"deadline": deadline}
        level = self._loaded.level
        planner = Planner(level, control, goal=_goal(goal), threads=threads, frames=frames, seed=seed, **timing)
        self.stop()
        self._planner = planner
        return {}

    def act(self, circle: Any = None, rectangle: Any = None, taken: Any = (), frame: Any = None) -> Json:
        planner, loaded = self._started, self._loaded
        sensors = Sensors(
            _reading("circle", circle, loaded.at_rest.circle, loaded.level.has_circle),
            _reading("rectangle", rectangle, loaded.at_rest.rectangle, loaded.level.has_rectangle),
            _mask(taken),
        )
        circle_move, rectangle_move = planner.act(sensors, frame)
        return {"circle": int(circle_move), "rectangle": int(rectangle_move), "mode": planner.mode}

    def update(self, level: Any) -> Json:
        old = self._loaded
        new = Loaded(level_from_dict(level), old.simulator.max_seconds)
        if new.level.track != old.level.track:
            raise ArgumentError("an update cannot add or remove a character: call load")
        gone = {old.level.diamonds[index] for index in _indices(old.state.taken)}
        new.simulator.place(
            new.state,
            circle=old.state.circle,
            rectangle=old.state.rectangle,
            taken=_mask([index for index, diamond in enumerate(new.level.diamonds) if diamond in gone]),
            frame=min(old.state.frame, new.simulator.frame_limit),
        )
        if self._planner:
            self._planner.update(new.level)
        self._current = new
        return _describe_state(new.state)

    def goal(self, goal: Any = None) -> Json:
        self._started.goal = _goal(goal)
        return {}

    def plan(self) -> Json:
        run = self._started.plan
        return {"plan": run and _describe_run(run)}

    def stop(self) -> Json:
        if self._planner:
            self._planner.close()
        self._planner = None
        return {}

    @property
    def _loaded(self) -> Loaded:
        if self._current is None:
            raise ArgumentError("there is no level yet: call load")
        return self._current

    @property
    def _started(self) -> Planner:
        if self._planner is None:
            raise ArgumentError("there is no planner yet: call start")
        return self._planner


def _describe_state(state: State) -> Json:
    return {
        "frame": state.frame,
        "status": state.status.name.lower(),
        "taken": _indices(state.taken),
        "circle": state.circle._asdict(),
        "rectangle": state.rectangle._asdict(),
        "elevators": state.elevators.tolist(),
    }


def _describe_run(run: Run) -> Json:
    moves = {"first_frame": run.first_frame, "circle": run.circle, "rectangle": run.rectangle}
    return run.summary() | moves | {"taken": _indices(run.taken), "reached": run.reached, "stats": dict(run.stats)}


def _indices(mask: int) -> list[int]:
    """Diamonds travel as lists, because many JSON libraries would round a mask of 64 bits."""
    return [index for index in range(mask.bit_length()) if mask >> index & 1]


def _mask(indices: object) -> int:
    if not isinstance(indices, list | tuple):
        raise ArgumentError(f"taken must be a list of the diamonds' numbers, not {indices!r}")
    return sum({1 << whole_number("a diamond's number", index, 0, MAX_DIAMONDS - 1) for index in indices})


def _reading(name: str, given: object, at_rest: Reading, plays: bool) -> Reading:
    """Other keys are allowed, so that a state can be sent back as a reading."""
    if not plays:
        return at_rest
    if not isinstance(given, dict):
        raise ArgumentError(f"{name} must be an object with {', '.join(at_rest._fields)}")
    values: list[Any] = [given.get(key) for key in at_rest._fields]
    if not all(type(value) is float for value in values):
        values = [real_number(f"the {name}'s {key}", value) for key, value in zip(at_rest._fields, values, strict=True)]
    return type(at_rest)(*values)


def _goal(given: object) -> Goal | None:
    if given is None:
        return None
    if isinstance(given, Mapping):
        fields = {key: value for key, value in given.items() if value is not None}
        if fields.keys() == {"collect"}:
            return Collect(fields["collect"])
        if "reach" in fields and fields.keys() <= {"reach", "within", "speed", "character"}:
            return Reach(fields.pop("reach"), **fields)
    raise ArgumentError('a goal is {"collect": [0, 2]}, or {"reach": [x, y]} with any of within, speed and character')
