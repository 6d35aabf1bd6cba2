"""Writes docs/api.md from the docstrings of the public packages. With --check, only says whether it is up to date."""

import ast
import enum
import functools
import importlib
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PAGE = Path(__file__).with_name("api.md")
PACKAGES = (
    *("levels", "physics", "graphs", "search", "control", "solver", "agents", "drawing", "evaluation"),
    *("evaluation.check", "profiling", "interop.numba", "interop.rl", "interop.official", "interop.serve", "territory"),
)
INTRODUCTION = """# API reference

`make docs` generates this page from the docstrings. A name shown as `gfcore.NAME` is also in its package. The examples
assume `import gfcore` and `import numpy as np`.
"""
LISTS = ("Args", "Attributes", "Raises")
SECTION = re.compile(rf"^({'|'.join(LISTS)}|Returns|Yields|Examples?|Notes?):\n((?:(?: {{4}}.*)?\n)+)", re.MULTILINE)
SESSION = re.compile(r"^>>> .*\n(?:.+\n)*", re.MULTILINE)
LINE_LENGTH = 110


def reference() -> str:
    top = importlib.import_module("gfcore")
    modules = [*(importlib.import_module(f"gfcore.{name}") for name in PACKAGES), top]
    contents = ", ".join(f"[{module.__name__}](#{module.__name__.replace('.', '')})" for module in modules)
    parts, seen = [INTRODUCTION, contents], set()
    for module in modules:
        parts += [f"## {module.__name__}", markdown(inspect.getdoc(module) or "")]
        for name in module.__all__:
            value = getattr(module, name)
            if (name, id(value)) not in seen:
                seen.add((name, id(value)))
                home = top if name in top.__all__ and getattr(top, name) is value else module
                parts += entry(f"{home.__name__}.{name}", value)
    return "\n\n".join(part.strip() for part in parts if part.strip()) + "\n"


def entry(path: str, value: Any) -> Iterator[str]:
    yield f"### `{path}`"
    name = path.rpartition(".")[2]
    if inspect.isclass(value):
        yield from _class(name, value)
    elif inspect.isroutine(inspect.unwrap(value)):
        yield _code(_signature(name, inspect.unwrap(value)))
        yield markdown(inspect.getdoc(value) or "")
    else:
        yield _constant(name, value)


def markdown(docstring: str) -> str:
    """A Google-style docstring as Markdown."""

    def section(match: re.Match[str]) -> str:
        title, body = match[1], textwrap.dedent(match[2])
        if title in LISTS:
            body = re.sub(r"^(\S[^:\n]*):", r"- `\1`:", body, flags=re.MULTILINE)
        return f"**{title}**\n\n{body}"

    return SESSION.sub(lambda match: f"```pycon\n{match[0]}```\n", SECTION.sub(section, docstring + "\n"))


def _class(name: str, kind: type) -> Iterator[str]:
    if issubclass(kind, enum.Enum):
        yield ", ".join(f"`{member.name}`" for member in kind)
    elif issubclass(kind, BaseException):
        yield "Extends " + " and ".join(f"`{base.__name__}`" for base in kind.__bases__) + "."
    elif fields := _fields(kind):
        yield _code("\n    ".join([f"class {name}:", *fields]))
    else:
        yield _code(_signature(f"class {name}", kind.__init__))  # type: ignore[misc]
    yield markdown(inspect.cleandoc(kind.__doc__ or ""))
    own = [base for base in reversed(kind.__mro__) if base.__module__.startswith("gfcore")]
    members = {member: value for base in own for member, value in vars(base).items() if not member.startswith("_")}
    yield "\n".join(
        f"- `{member}`" + (f": {' '.join(value.__doc__.split())}" if value.__doc__ else "")
        for member, value in members.items()
        if isinstance(value, property | functools.cached_property) or inspect.isgetsetdescriptor(value)
    )
    for member, value in members.items():
        function = getattr(value, "__func__", value)
        # A compiled base class's methods are its subclass's tools.
        if inspect.isfunction(function) or (inspect.ismethoddescriptor(value) and callable(value) and len(own) == 1):
            yield f"#### `{name}.{member}`"
            yield _code(_signature(member, function))
            yield markdown(inspect.cleandoc(function.__doc__ or ""))


def _fields(kind: type) -> list[str]:
    """The source lines of a dataclass's or named tuple's fields, whose comments document them."""
    if not hasattr(kind, "__dataclass_fields__") and not issubclass(kind, tuple):
        return []
    source = textwrap.dedent(inspect.getsource(kind))
    fields = [node for node in ast.iter_child_nodes(ast.parse(source).body[0]) if isinstance(node, ast.AnnAssign)]
    return [line[4:] for node in fields for line in source.splitlines()[node.lineno - 1 : node.end_lineno]]


def _signature(name: str, function: Any) -> str:
    """As the source spells it, since `inspect` would expand every alias and lose the names of the defaults."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError):  # compiled
        try:
            parameters = [str(each) for each in inspect.signature(function).parameters.values()]
        except ValueError:
            return name
        result = ""
    else:
        assert isinstance(definition, ast.FunctionDef)
        # Only the commas outside brackets separate parameters.
        parameters = re.split(r", (?![^\[(]*[\])])", ast.unparse(definition.args))
        result = f" -> {ast.unparse(definition.returns)}" if definition.returns and name[:6] != "class " else ""
    parameters = [re.sub(r"^(\w+: [^=]+)=", r"\1 = ", each) for each in parameters if each not in ("self", "cls")]
    if parameters[:1] == ["/"] or parameters == [
        "*args",
        "**kwargs",
    ]:  # a slot of object or of a compiled class, which says nothing
        return name
    line = f"{name}({', '.join(parameters)}){result}"
    if len(line) <= LINE_LENGTH:
        return line
    return "\n    ".join([f"{name}(", *(f"{each}," for each in parameters)]) + f"\n){result}"


def _constant(name: str, value: object) -> str:
    if isinstance(value, dict):
        return "A mapping with the keys " + ", ".join(f"`{key}`" for key in value) + "."
    return _code(f"{name} = {value!r}")


def _code(text: str) -> str:
    return f"```py\n{text}\n```"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(reference(), "utf-8", newline="\n")
    elif PAGE.read_text("utf-8") != reference():
        sys.exit("docs/api.md is out of date: run `make docs`")
