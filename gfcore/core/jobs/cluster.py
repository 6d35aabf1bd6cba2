"""Jobs on a Dask cluster.

Each runs in a `Worker` process beside the Dask worker, so a crash or a hang costs there what it costs locally. The
scheduler sees only bytes and built-in functions, and so needs nothing but Dask.
"""

import itertools
import secrets
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import Any

from gfcore.core.checks import import_extra
from gfcore.core.errors import GfcoreError, WorkerError, warn
from gfcore.core.jobs.worker import POLL_SECONDS, Failure, Worker, unpack

CONNECT_SECONDS = 10
CENSUS_SECONDS = 2.0  # between counts of the cluster's threads
JOBS_PER_THREAD = 3  # submitted ahead, so that no thread waits for us

_workers: dict[tuple[str, int], Worker] = {}  # on a Dask worker: for each batch of jobs and each thread


def run_on_cluster(
    calls: Iterator[tuple[str, bytes]], scheduler: str, timeout: float | None
) -> Generator[tuple[str, object], None, None]:
    """Yield each call's key and result as it finishes. Closing the generator stops the rest."""
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from error
    batch = secrets.token_hex(8)
    running: dict[Any, str] = {}
    capacity = _capacity(client, scheduler)
    with client:
        try:
            while True:
                for key, packed in itertools.islice(calls, max(next(capacity) - len(running), 0)):
                    running[client.submit(_by_name("call_here"), batch, packed, timeout, pure=False)] = key
                if not running:
                    return
                finished = [future for future in running if future.done()]
                yield from ((running.pop(future), _result(future, distributed)) for future in finished)
                time.sleep(0 if finished else POLL_SECONDS)
        except GfcoreError:
            raise
        except (Exception, distributed.CancelledError) as error:
            raise WorkerError(f"the Dask cluster at {scheduler} failed: {Failure.of(error).cause}") from error
        finally:
            with suppress(Exception):  # the cluster may be gone
                client.cancel(list(running))
                client.run(_by_name("close_here"), batch, on_error="ignore")


def call_here(batch: str, packed: bytes, timeout: float | None) -> bytes:
    return _workers.setdefault((batch, threading.get_ident()), Worker()).call(packed, timeout)


def close_here(batch: str) -> None:
    for place in [place for place in list(_workers) if place[0] == batch]:
        _workers.pop(place).close()


def _by_name(function: str) -> Callable[..., object]:
    """A function of this module, in a form that can be unpickled without gfcore."""
    module = __name__

    def gfcore_job(*arguments: object) -> object:
        import importlib

        return getattr(importlib.import_module(module), function)(*arguments)

    gfcore_job.__annotations__ = {}
    return gfcore_job


def _capacity(client: Any, scheduler: str) -> Iterator[int]:
    """Yield how many jobs to keep submitted. Even with no workers it is some, which an adaptive cluster waits for."""
    had_workers = True
    while True:
        threads, counted = sum(client.nthreads().values()), time.monotonic()
        if had_workers and not threads:
            warn(f"the Dask cluster at {scheduler} has no workers: waiting for one")
        had_workers = threads > 0
        while time.monotonic() - counted < CENSUS_SECONDS:
            yield JOBS_PER_THREAD * (threads + 1)


def _result(future: Any, distributed: Any) -> object:
    try:
        answer = future.result()
    except distributed.KilledWorker:
        return Failure("the Dask workers that ran it died")
    except ImportError as error:
        raise WorkerError(f"every Dask worker needs this version of gfcore: {error}") from error
    return unpack(answer)
