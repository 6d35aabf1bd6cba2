"""The `gfcore` command. Each subcommand is the function `command` of the module that bears its name."""

import errno
import importlib
import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, NoReturn, TextIO, cast

import typer
from typer.core import TyperCommand

from gfcore import __version__
from gfcore.cli.streams import GuardedOutput, remark
from gfcore.core.errors import ArgumentError, FileError, GfcoreError, GfcoreWarning
from gfcore.core.interrupts import INTERRUPTED, raise_once_for_each_press

COMMANDS = (
    "levels",
    "show",
    "route",
    "replay",
    "play",
    "solve",
    "evaluate",
    "profile",
    "bench",
    "view",
    "check",
    "generate",
    "official",
    "serve",
    "territory",
    "train",
)
BAD_INPUT, BROKEN_PIPE = 2, 141


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command line, by default the process's own, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show every description
    try:
        raise_once_for_each_press()
        sys.exit(run(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    output = GuardedOutput(sys.stdout)
    with redirect_stdout(cast("TextIO", output)), _warnings_as_remarks():
        status = _dispatch(list(arguments) or ["--help"])
    output.flush()
    if output.error is None or status == BAD_INPUT:
        return status
    if output.error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as the latter
        return BROKEN_PIPE
    return _refuse(f"cannot write to standard output: {output.error.strerror}")


def _dispatch(words: list[str]) -> int:
    try:
        _require_current_folder()
        app = build_app([words[0]] if words[0] in COMMANDS else COMMANDS)
        status = app(words, prog_name="gfcore", standalone_mode=False)
    except GfcoreError as error:
        return _refuse(str(error))
    except typer.TyperException as error:
        return _refuse(error.format_message())
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    return status if isinstance(status, int) else 0


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    """The application with just these commands, so that one command never pays for another's imports."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_gfcore)
    for name in names:
        app.command(name, cls=_Command)(importlib.import_module(f"{__name__}.{name}").command)
    return app


class _Command(TyperCommand):
    """Refuses a second value for an option that takes one. Otherwise the first would be dropped in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for option in given:
            if given.count(option) > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise ArgumentError(f"{option.opts[0]} is given more than once, and {self.name} takes only one")
        return super().parse_args(ctx, args)


@contextmanager
def _warnings_as_remarks() -> Iterator[None]:
    """Show each of our own warnings once, as a line with no source code."""
    show_other, shown = warnings.showwarning, set()

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if not issubclass(category, GfcoreWarning):
            show_other(message, category, *place)
        elif str(message) not in shown:
            shown.add(str(message))
            remark(f"warning: {message}")

    with warnings.catch_warnings():
        warnings.filterwarnings("always", category=GfcoreWarning, append=bool(sys.warnoptions))
        warnings.showwarning = show  # type: ignore[assignment]
        yield


def _require_current_folder() -> None:
    try:
        Path.cwd()
    except OSError:
        raise FileError("the current folder no longer exists") from None


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gfcore {__version__}")
        raise typer.Exit


def _gfcore(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Plan, simulate and play Geometry Friends."""


def _refuse(message: str) -> int:
    remark(message)
    return BAD_INPUT
