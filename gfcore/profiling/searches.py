"""What can be measured: one of our route searches, the solver, or any function from a graph to a route."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from gfcore.core.errors import ArgumentError, GfcoreError
from gfcore.core.jobs.fingerprints import defining_module, fingerprint
from gfcore.core.names import import_named, split_options
from gfcore.graphs import Graph
from gfcore.search import METHODS, Route, find_route
from gfcore.solver import solve

SearchLike = str | Callable[..., Route]
Methods = SearchLike | Iterable[SearchLike] | Mapping[str, SearchLike]

SOLVER = "solver"
CODE_OPTIONS = ("heuristic", "policy")  # whose value may be module:attribute
RESERVED_OPTIONS = ("seed", "start", "taken", "method", "on_improve", "on_progress", "effort", "catch_ctrl_c")


class SearchError(GfcoreError):
    """A search of the caller's own raised, or did not return a route through its graph."""


class Search:
    """A function, or a name such as "subgoal,weight=1.5", "solver,threads=2" or "mine:search"."""

    def __init__(self, given: SearchLike, name: str | None = None) -> None:
        if not isinstance(given, str) and not callable(given):
            raise ArgumentError(f"a method is a name or a function, not {given!r}")
        self._given = given
        self.method, options = split_options("search", given) if isinstance(given, str) else ("", {})
        self.name = name or (given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__))
        self.is_solver, self.is_users = self.method == SOLVER, self.method not in (*METHODS, SOLVER)
        code = {key: text for key, text in options.items() if key in CODE_OPTIONS and ":" in str(text)}
        self.options = options | {key: import_named(key, text) for key, text in code.items()}
        self._imports = [text.partition(":")[0] for text in (self.method, *code.values()) if ":" in text]
        self._function = self._find_function()
        self._parameters = self._check_options()

    def __reduce__(self) -> tuple[Any, ...]:
        return Search, (self._given, self.name)  # another process imports for itself, since cfuncs do not pickle

    def takes(self, option: str) -> bool:
        return option in self._parameters

    def bind(self, subject: object, **defaults: object) -> Callable[..., Any]:
        """The call on a graph, or for the solver on a level. It gets those `defaults` that it has parameters for."""
        options = {name: value for name, value in defaults.items() if self.takes(name)} | self.options
        if self.is_users:
            return partial(self._guarded, subject, **options)
        return partial(self._function, subject, *([] if self.is_solver else [self.method]), **options)

    def route(self, graph: Graph, **defaults: object) -> Route:
        if self.is_solver:
            raise ArgumentError("the solver finds a run, not a route")
        return self.checked(graph, self.bind(graph, **defaults)())

    def checked(self, graph: Graph, route: object) -> Route:
        """`route`, if it is really a walk from the graph's start with the diamonds and the cost that it claims."""
        if not isinstance(route, Route):
            raise SearchError(f"{self.name} must return a Route, not {type(route).__name__}; see Route.from_edges")
        try:
            walk = Route.from_edges(graph, route.edges) if self.is_users else route
        except ArgumentError as error:
            raise SearchError(f"{self.name} returned no walk from the graph's start: {error}") from error
        if sorted(walk.diamonds) != sorted(route.diamonds) or abs(walk.cost - route.cost) > 1e-9 * walk.cost:
            raise SearchError(f"{self.name} returned a route whose diamonds or cost are not those of its edges")
        return route

    def fingerprint(self) -> str:
        """Changes with the search's options and code."""
        modules = [sys.modules.get(name) for name in self._imports] or [defining_module(self._function)]
        return "".join(fingerprint(self._given, module) for module in modules)

    def _find_function(self) -> Callable[..., Any]:
        if not self.is_users:
            return solve if self.is_solver else find_route
        if callable(self._given):
            return self._given
        if ":" not in self.method:
            raise ArgumentError(f"a method is {', '.join(METHODS)}, {SOLVER} or module:function, not {self.method!r}")
        function: Callable[..., Any] = import_named("search", self.method)
        if not callable(function):
            raise ArgumentError(f"search {self.method!r} is not a function")
        return function

    def _check_options(self) -> frozenset[str]:
        if not self.is_users and (reserved := [name for name in self.options if name in RESERVED_OPTIONS]):
            raise ArgumentError(f"search {self.name!r}: {reserved[0]} cannot be set here")
        try:
            signature = inspect.signature(self._function)
            signature.bind_partial(None, **self.options)
        except TypeError as error:
            raise ArgumentError(f"search {self.name!r}: {error}") from error
        except ValueError:  # compiled, with no signature
            return frozenset()
        return frozenset(list(signature.parameters)[1:])

    def _guarded(self, graph: object, /, **options: object) -> object:
        try:
            return self._function(graph, **options)
        except Exception as error:
            raise SearchError(f"{self.name} raised {type(error).__name__}: {error}") from error


def as_searches(methods: Methods) -> list[Search]:
    """A mapping gives the names. A method that is listed twice counts once."""
    if isinstance(methods, Mapping):
        return [Search(method, str(name)) for name, method in methods.items()]
    listed: list[Any] = list(methods) if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
    searches = [Search(method) for place, method in enumerate(listed) if method not in listed[:place]]
    names = [search.name for search in searches]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ArgumentError(f"two searches are both called {repeated[0]!r}: name them with a mapping")
    return searches
