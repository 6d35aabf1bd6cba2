"""Describes the public surface: names, parameters, commands and options.

`surface.json` holds that of the last release. Record it again when making a release, once the tests pass:

    python -m tests.release.surface
"""

import enum
import importlib
import inspect
import json
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path

import typer

import gfcore
from gfcore.cli import build_app

RECORD = Path(__file__).with_suffix(".json")
ROOT = Path(gfcore.__file__).parents[1]


def parameters(function: object) -> str | None:
    """The signature with no annotations, and `=` for each default: "(level, budget=, *, seed=)"."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def describe(value: object) -> str | None:
    """A callable's parameters, or the value of an enum's member. Of anything else, only the name is promised."""
    if isinstance(value, enum.Enum):
        return f"= {value.value!r}"
    return None if isinstance(value, enum.EnumType) or not callable(value) else parameters(value)


def members(kind: type) -> dict[str, type]:
    """The public attributes of a class, each with the class of ours that defines it."""
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("gfcore")]
    return {
        name: base
        for base in ours
        for name in (*vars(base), *inspect.get_annotations(base))
        if not name.startswith("_")
    }


def commands() -> dict[str, list[str]]:
    """Each command's arguments, in order, and then every spelling of its options."""
    group = typer.main.get_command(build_app())
    return {
        name: [
            *("ARGUMENT" for each in command.params if each.param_type_name == "argument"),
            *(word for each in command.params for word in (*each.opts, *each.secondary_opts) if word.startswith("-")),
        ]
        for name, command in {"gfcore": group, **group.commands}.items()
    }


def _public_names() -> Iterator[tuple[str, str | None]]:
    """Whatever a package exports, and whatever the manual names in a module that it names."""
    manual = "\n".join(page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`\n]+`", manual, re.DOTALL))))
    found = [info.name for info in pkgutil.walk_packages(gfcore.__path__, "gfcore.") if "__main__" not in info.name]
    for name in ("gfcore", *found):
        module = importlib.import_module(name)
        named = re.search(rf"{re.escape(name)}\b", manual) and not hasattr(module, "__path__")
        for attribute in getattr(module, "__all__", sorted(words & set(vars(module))) if named else ()):
            value = getattr(module, attribute)
            imported = re.search(rf"from {re.escape(name)} import .*\b{attribute}\b", manual)
            if hasattr(module, "__all__") or imported or getattr(value, "__module__", None) == name:
                yield f"{name}:{attribute}", describe(value)
                for member, base in members(value).items() if inspect.isclass(value) else ():
                    if base is value or not base.__module__.startswith("gfcore_ext") or member in words:
                        yield f"{name}:{attribute}.{member}", describe(getattr(value, member, None))


if __name__ == "__main__":
    names = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in _public_names())
    options = ",\n".join(f"  {json.dumps(name)}: {json.dumps(words)}" for name, words in commands().items())
    RECORD.write_text(f'{{\n "commands": {{\n{options}\n }},\n "names": {{\n{names}\n }}\n}}\n', encoding="utf-8")
