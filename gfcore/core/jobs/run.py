"""Does a set of jobs, less those whose results a journal holds."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from gfcore.core.checks import MAX_THREADS, real_number, thread_count, whole_number
from gfcore.core.errors import ArgumentError, warn
from gfcore.core.files import StrPath
from gfcore.core.jobs.cluster import run_on_cluster
from gfcore.core.jobs.journal import Journal, Result
from gfcore.core.jobs.worker import POLL_SECONDS, Failure, Worker, attempt, pack, unpack
from gfcore.core.streams import stdout_to_stderr

Job = TypeVar("Job")
Results = Generator[tuple[str, Any], None, None]

SUSPICIOUS_SECONDS = 120  # with no timeout, a job that takes this long is named


@dataclass(frozen=True)
class Finished(Generic[Result]):
    """A result for each job, by key and in the jobs' order. `resumed` of them came from the journal."""

    results: dict[str, Result | Failure]
    resumed: int


def run_jobs(
    function: Callable[[Job], Result],
    jobs: Mapping[str, Job],
    kind: type[Result],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    journal: StrPath | None = None,
    former_keys: Mapping[str, str] | None = None,
    progress: Callable[[], object] | None = None,
) -> Finished[Result]:
    """Call `function` on each job. Whatever a job prints goes to standard error.

    Args:
        function: It and the jobs must pickle, by cloudpickle.
        jobs: By key: a digest of all that decides the result. `str(job)` names a job in warnings.
        kind: The dataclass that `function` returns. Its fields hold JSON data, and none is called `key`.
        workers: Processes to use, by default one for each core. With 0 the jobs run in this process, unprotected.
        scheduler: The address of a Dask scheduler, to use in place of local processes.
        timeout: The seconds that one job may take.
        journal: A file to which each result is added. Jobs that are there already are not done again.
        former_keys: For a job's key, the one under which an earlier release kept its result.
        progress: Called once for each job.

    Returns:
        The results. A job that raises, crashes, exits or times out has a `Failure`, which the journal does not keep.

    Raises:
        GfcoreError: If a job raises one, as that is the caller's mistake, or if no worker can be started or reached.
    """
    workers = thread_count(None) if workers is None else whole_number("workers", workers, 0, MAX_THREADS)
    timeout = None if timeout is None else real_number("timeout", timeout, 0.001)
    if timeout and not (workers or scheduler):
        raise ArgumentError("a timeout needs a worker process, so workers cannot be 0")
    if progress is not None and not callable(progress):
        raise ArgumentError(f"progress must be a function, not {progress!r}")
    advance = progress or (lambda: None)
    record = None if journal is None else Journal(journal, kind)
    kept, former = record.results if record else {}, former_keys or {}
    results: dict[str, Result | Failure] = {}
    for key in jobs:
        if (result := kept.get(key, kept.get(former.get(key, key)))) is not None:
            results[key] = result
            advance()
    resumed = len(results)
    pending = {key: job for key, job in jobs.items() if key not in results}
    with closing(_start(function, pending, workers, scheduler, timeout)) as finishing:
        for key, outcome in finishing:
            results[key] = outcome
            if record and not isinstance(outcome, Failure):
                record.add(key, outcome)
            advance()
    return Finished({key: results[key] for key in jobs}, resumed)


def _start(
    function: Callable[[Job], object],
    jobs: Mapping[str, Job],
    workers: int,
    scheduler: str | None,
    timeout: float | None,
) -> Results:
    calls = ((key, pack(partial(function, job))) for key, job in jobs.items())
    if scheduler and jobs:
        return run_on_cluster(calls, scheduler, timeout)
    return _run_on_workers(calls, jobs, min(workers, len(jobs)), timeout) if workers else _run_here(function, jobs)


def _run_here(function: Callable[[Job], object], jobs: Mapping[str, Job]) -> Results:
    for key, job in jobs.items():
        with stdout_to_stderr():
            result = attempt(partial(function, job))
        yield key, result


def _run_on_workers(
    calls: Iterator[tuple[str, bytes]], jobs: Mapping[str, object], count: int, timeout: float | None
) -> Results:
    """A thread waits on each call, and this one polls, because on Windows a wait does not hear Ctrl-C."""
    workers = [Worker() for _ in range(count)]
    answers: queue.SimpleQueue[tuple[Worker, str, bytes]] = queue.SimpleQueue()
    name_at: dict[str, float] = {}  # for each running job

    def wait_on(worker: Worker, key: str, packed: bytes) -> None:
        try:
            answers.put((worker, key, worker.call(packed, timeout)))
        except Exception as error:
            answers.put((worker, key, pack(error)))

    def employ(worker: Worker) -> None:
        if call := next(calls, None):
            name_at[call[0]] = time.monotonic() + SUSPICIOUS_SECONDS
            threading.Thread(target=wait_on, args=(worker, *call), daemon=True).start()

    try:
        for worker in workers:
            employ(worker)
        while name_at:
            with suppress(queue.Empty):
                worker, key, answer = answers.get(timeout=POLL_SECONDS)
                del name_at[key]
                yield key, unpack(answer)
                employ(worker)
            for key in [key for key, when in name_at.items() if when < time.monotonic() and not timeout]:
                name_at[key] = float("inf")
                warn(f"{jobs[key]} has run for {SUSPICIOUS_SECONDS} s; if it has hung, a timeout would end it")
    finally:
        _close(workers)


def _close(workers: list[Worker]) -> None:
    """All at once, since an idle one takes a moment to leave."""
    closers = [threading.Thread(target=worker.close) for worker in workers]
    for closer in closers:
        closer.start()
    for closer in closers:
        closer.join()
