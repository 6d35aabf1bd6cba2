"""A program written against the last release still finds every name, parameter, command and option."""

import importlib
import inspect
import json

import pytest

from tests.release.surface import RECORD, commands, describe, members

RELEASED = json.loads(RECORD.read_text("utf-8"))
MODULES = sorted({name.partition(":")[0] for name in RELEASED["names"]})


def split(signature):
    """The parameters that can be given by position, and those that can be given by name."""
    words = [word for word in signature.strip("()").split(", ") if word]
    positional_end = next((index for index, word in enumerate(words) if word.startswith("*")), len(words))
    named_start = words.index("/") + 1 if "/" in words else 0
    return [word for word in words[:positional_end] if word != "/"], [w for w in words[named_start:] if w != "*"]


def accepts_the_same_calls(old, new):
    if old is None or old == new:
        return True
    if new is None or not old.startswith("("):
        return False
    (old_positional, old_named), (new_positional, new_named) = split(old), split(new)
    takes_any_name = any(word.startswith("**") for word in new_named)
    in_order = len(new_positional) >= len(old_positional) and all(
        after in (before, f"{before}=") for before, after in zip(old_positional, new_positional, strict=False)
    )
    kept = all(word in new_named or f"{word}=" in new_named or takes_any_name for word in old_named if word[0] != "*")
    nothing_more_needed = all(word in old_named or word.endswith("=") or word[0] == "*" for word in new_named)
    return in_order and kept and nothing_more_needed


@pytest.mark.parametrize(
    ("new", "accepted"),
    [
        ("(a, b=, c=, *, d=, e=)", True),
        ("(a=, b=, d=)", True),
        ("(b=, a=, *, d=)", False),
        ("(a, *, b=, d=)", False),
        ("(a, b, *, d=)", False),
        ("(a, b=)", False),
        ("(a, b=, *, d=, e)", False),
    ],
)
def test_only_additions_are_accepted(new, accepted):
    assert accepts_the_same_calls("(a, b=, *, d=)", new) is accepted


@pytest.mark.parametrize("module", MODULES)
def test_names_and_parameters(module):
    if module.startswith("gfcore.interop.rl"):
        pytest.importorskip("pettingzoo")
    broken = []
    for name, old in RELEASED["names"].items():
        if name.startswith(f"{module}:"):
            owner, path = importlib.import_module(module), name.partition(":")[2].split(".")
            owner = getattr(owner, path[0], None) if len(path) > 1 else owner
            if not hasattr(owner, path[-1]) and not (inspect.isclass(owner) and path[-1] in members(owner)):
                broken.append(f"{name} is gone")
            elif not accepts_the_same_calls(old, new := describe(getattr(owner, path[-1], None))):
                broken.append(f"{name} was {old}, and is {new}")
    assert broken == []


def test_commands_and_options():
    present = commands()
    for command, words in RELEASED["commands"].items():
        assert set(words) <= set(present[command]), command
        assert words.count("ARGUMENT") <= present[command].count("ARGUMENT"), command
