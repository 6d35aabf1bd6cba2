"""What the commands that run many resumable jobs share: their options, and a journal that the same command finds."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli.common import check_writable
from gfcore.cli.streams import remark
from gfcore.core.errors import ArgumentError, GfcoreError
from gfcore.core.files import is_special

WorkersOption = Annotated[
    int | None, typer.Option(help="Processes to use; by default, one for each core. 0 uses this one, for debugging.")
]
SchedulerOption = Annotated[str | None, typer.Option(help="Run on the Dask cluster at this address.")]
TimeoutOption = Annotated[float | None, typer.Option(help="Seconds, on the clock, after which a run is given up.")]
JournalOption = Annotated[Path | None, typer.Option(help="Keep finished runs in this file, also afterwards.")]


def check_outputs(outputs: Sequence[Path], journal: Path | None) -> None:
    """Refuse, before any work, files that could not hold the results."""
    check_writable(*outputs, journal)
    for path in outputs:
        if path.suffix.lower() not in (".csv", ".json"):
            raise ArgumentError(f"{path}: results are saved as .csv or .json")
        if journal and journal.absolute() == path.absolute():
            raise ArgumentError(f"{path}: the journal and the results need a file each")


@contextmanager
def resumable(journal: Path | None, outputs: Sequence[Path], keys: Iterable[str], noun: str) -> Iterator[Path]:
    """Yield the journal to use: the user's, or one that is deleted when the block ends well. Save inside the block."""
    path = journal or _temporary_journal(outputs, keys, noun)
    try:
        yield path
    except KeyboardInterrupt:
        remark(f"interrupted; finished runs are in {path}, and the same command resumes")
        raise
    except GfcoreError:
        with suppress(OSError):
            if not journal and path.read_bytes().count(b"\n") == 1:  # only its header
                path.unlink()
        raise
    if not journal:
        with suppress(OSError):  # on Windows, another program may have it open
            path.unlink()


def _temporary_journal(outputs: Sequence[Path], keys: Iterable[str], noun: str) -> Path:
    """Beside the first output, or else named after the jobs."""
    if outputs and not is_special(outputs[0]):
        return outputs[0].with_name(f"{outputs[0].name}.partial")
    digest = hashlib.sha256("".join(keys).encode()).hexdigest()[:12]
    return Path("." if os.access(".", os.W_OK) else tempfile.gettempdir(), f"gfcore-{noun}-{digest}.partial")
