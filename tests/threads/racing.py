"""Runs jobs against each other. Without a GIL they overlap throughout; with one, wherever it is released."""

import contextlib
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

SWITCH_SECONDS = 1e-5


def race(*jobs):
    """Start each job on a thread of its own, all at once, and return their results."""
    barrier, usual = threading.Barrier(len(jobs)), sys.getswitchinterval()

    def run(number, job):
        if hasattr(os, "sched_setaffinity"):  # or on a busy machine they would take turns on the idlest core
            cores = sorted(os.sched_getaffinity(0))
            os.sched_setaffinity(0, [cores[number % len(cores)]])
        barrier.wait()
        return job()

    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return list(pool.map(run, range(len(jobs)), jobs))
    finally:
        sys.setswitchinterval(usual)


def successes(call, count, refusal="another thread"):
    """The results of so many calls, not counting those that are refused for being in another thread's way."""
    results = []
    while len(results) < count:
        with refused(refusal):
            results.append(call())
    return results


@contextlib.contextmanager
def refused(refusal="another thread"):
    try:
        yield
    except (ValueError, RuntimeError) as error:
        if refusal not in str(error):
            raise


def while_changing(change, read, count):
    """Try so many reads while another thread calls `change` again and again, and one after."""
    finished, results = threading.Event(), []

    def keep_changing():
        while not finished.is_set():
            with refused():
                change()

    def keep_reading():
        try:
            for _ in range(count):
                with refused():
                    results.append(read())
        finally:
            finished.set()

    race(keep_changing, keep_reading)
    return [*results, read()]
