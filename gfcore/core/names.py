"""Names by which a command line refers to code: `module:attribute`, optionally followed by `,option=value`."""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

from gfcore.core.errors import ArgumentError


def split_options(noun: str, text: str) -> tuple[str, dict[str, Any]]:
    """The name and its options, whose values are JSON or else text. `noun` says what is named, for messages.

    >>> split_options("search", "subgoal,weight=1.5,heuristic=none")
    ('subgoal', {'weight': 1.5, 'heuristic': 'none'})
    """
    name, *options = (part.strip() for part in text.split(","))
    if bad := [option for option in options if "=" not in option]:
        raise ArgumentError(f"{noun} {name!r}: write options as name=value, not {bad[0]!r}")
    return name, {key: _value(value) for key, _, value in (option.partition("=") for option in options)}


def import_named(noun: str, name: str) -> Any:
    """What `module:attribute` refers to. The module may also be in the current folder."""
    module, _, attribute = name.partition(":")
    try:
        # A console script, unlike `python -m`, does not look in the current folder, where a user's code usually is.
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.append(here)
        return getattr(importlib.import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise ArgumentError(f"cannot load {noun} {name!r}: {type(error).__name__}: {error}") from error


def _value(text: str) -> object:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text
