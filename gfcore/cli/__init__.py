"""The `gfcore` command. Each subcommand is the function `command` of the module that bears its name."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from gfcore import __version__
from gfcore.core.errors import GfcoreError

COMMANDS = (
    "levels",
    "show",
    "route",
    "replay",
    "play",
    "solve",
    "evaluate",
    "profile",
    "generate",
    "official",
    "territory",
    "train",
)
BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command line, by default the process's own, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show every description
    sys.exit(run(sys.argv[1:] if arguments is None else arguments))


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    words = list(arguments) or ["--help"]
    app = build_app([words[0]] if words[0] in COMMANDS else COMMANDS)
    try:
        status = app(words, prog_name="gfcore", standalone_mode=False)
        sys.stdout.flush()
    except GfcoreError as error:
        return _refuse(str(error))
    except typer.TyperException as error:
        return _refuse(error.format_message())
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would fail again
        return BROKEN_PIPE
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
        app.command(name)(importlib.import_module(f"{__name__}.{name}").command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gfcore {__version__}")
        raise typer.Exit


def _gfcore(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Plan, simulate and play Geometry Friends."""


def _refuse(message: str) -> int:
    print(f"gfcore: {' '.join(line.strip() for line in message.splitlines())}", file=sys.stderr)
    return BAD_INPUT
