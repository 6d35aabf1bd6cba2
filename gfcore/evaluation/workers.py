"""Where trials run: in this process, on the local cores, or on a Dask cluster."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from multiprocessing.connection import Connection, wait

from gfcore.core.checks import import_extra
from gfcore.core.errors import ArgumentError, GfcoreError
from gfcore.evaluation.trials import Outcome, Trial, run_trial

Finished = Generator[tuple[Trial, Outcome], None, None]

CONNECT_SECONDS = 10


class WorkerError(GfcoreError):
    """A worker process died, or a cluster cannot be reached."""


def run_locally(trials: Sequence[Trial], workers: int) -> Finished:
    """Yield each trial as it finishes. Closing the generator stops the rest at once."""
    workers = min(workers, len(trials))
    if workers <= 1:
        yield from ((trial, run_trial(trial)) for trial in trials)
        return
    _require_picklable(trials)
    stop_signal, stopper = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(stop_signal,))
    try:
        futures = {pool.submit(run_trial, trial): trial for trial in trials}
        yield from ((futures[future], future.result()) for future in as_completed(futures))
    except BrokenExecutor as error:
        raise WorkerError("a worker process died: an agent crashed it, or memory ran out") from error
    except BaseException:
        stopper.send(None)
        raise
    finally:
        pool.shutdown()
        stopper.close()
        stop_signal.close()


def run_on_cluster(trials: Sequence[Trial], scheduler: str) -> Finished:
    """As `run_locally`, on the Dask cluster at the address `scheduler`. Its workers need gfcore and the agents."""
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from error
    with client:
        futures = dict(zip(client.map(run_trial, trials, pure=False), trials, strict=True))
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                yield futures[future], future.result()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise WorkerError(f"the Dask cluster at {scheduler} lost a run: {type(error).__name__}") from error


def _require_picklable(trials: Sequence[Trial]) -> None:
    for name, agent in {trial.name: trial.agent for trial in trials}.items():
        try:
            pickle.dumps(agent)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise ArgumentError(f"agent {name} cannot be sent to other processes, so use workers=1: {error}") from error


def _follow_parent(stop_signal: Connection) -> None:
    """Leave Ctrl-C to the parent, and exit when it says so or is killed, even in the middle of a run."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        wait([stop_signal, parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
