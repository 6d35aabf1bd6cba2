"""What gfcore raises when the caller's input is wrong, and how it warns of input that it cannot use."""

import sys
import warnings


class GfcoreError(Exception):
    """The base of every error that bad input causes. Its message is one line, fit to show to a user."""


class ArgumentError(GfcoreError, ValueError):
    """An argument has the wrong type, shape or value."""


class FileError(GfcoreError):
    """A file cannot be read or written, or does not hold what it should."""


class LevelError(GfcoreError, ValueError):
    """A level or a level file is malformed, or passes a limit."""


class UnsupportedLevelError(LevelError):
    """A level is valid but cannot be planned or simulated, for instance because it has moving parts."""


class MissingCharacterError(LevelError, ArgumentError):
    """A call needs a character that does not play in the level. The fault may lie with either, so it is both errors."""


class MissingExtraError(GfcoreError, ImportError):
    """A feature needs an optional dependency that is not installed."""


class WorkerError(GfcoreError):
    """A worker process cannot be started, or a cluster cannot be reached or used."""


class GfcoreWarning(UserWarning):
    """Part of the input was not used, or may not mean what its author thinks."""


def warn(message: str) -> None:
    """Issue a `GfcoreWarning`, as from the first caller outside gfcore."""
    frame, depth = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in ("gfcore", "contextlib"):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(message, GfcoreWarning, stacklevel=depth)
