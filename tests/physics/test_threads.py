"""Ctrl-C, and states that another thread is stepping."""

import _thread
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.levels import Level
from gfcore.physics import Move, Simulator, State, StateBatch, make_engine
from tests.physics.referee.scenes import OUT_OF_REACH

LEVEL = Level(rectangle=(600, 710), diamonds=[OUT_OF_REACH])
SIMULATOR = Simulator(LEVEL, max_seconds=1_000_000)
MINUTES_OF_WORK = 20_000_000  # frames


def interrupt(work):
    timer = threading.Timer(0.05, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        work()
    timer.join()


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_batch_and_leaves_whole_states(threads):
    batch = StateBatch(SIMULATOR.start(), 256)
    interrupt(lambda: SIMULATOR.run_batch(batch, rectangle=Move.SLIDE_LEFT, frames=MINUTES_OF_WORK, threads=threads))
    twin = SIMULATOR.start()
    assert batch.progress()[1].max() < MINUTES_OF_WORK // 100
    SIMULATOR.step(twin, rectangle=Move.SLIDE_LEFT, frames=batch[0].frame)
    assert twin == batch[0]


def test_ctrl_c_while_a_thread_is_starting_leaves_the_batch_idle(monkeypatch):
    batch, start = StateBatch(SIMULATOR.start(), 256), threading.Thread.start

    def start_and_interrupt(thread):
        start(thread)
        with pytest.raises(ArgumentError, match="another thread"):
            while True:
                batch.progress()
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", start_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        SIMULATOR.run_batch(batch, frames=MINUTES_OF_WORK, threads=2)
    assert batch.progress()[1].max() < MINUTES_OF_WORK


def test_ctrl_c_stops_one_state():
    held, played, moves = SIMULATOR.start(), SIMULATOR.start(), np.zeros(MINUTES_OF_WORK // 4, np.uint8)
    interrupt(lambda: SIMULATOR.step(held, frames=MINUTES_OF_WORK))
    interrupt(lambda: SIMULATOR.run(played, moves, moves))
    assert max(held.frame, played.frame) < len(moves)


def refusal_while(work, read):
    """The error from the first read that overlaps the work, which is done again until one does."""
    with ThreadPoolExecutor(1) as pool:
        for _ in range(50):
            future = pool.submit(work)
            try:
                while not future.done():
                    read()
            except ArgumentError as error:
                return str(error)
    return None


@pytest.mark.parametrize(("name", "frames"), [("exact", 5000), ("pymunk", 200)])
@pytest.mark.parametrize("read", [lambda state: state.rectangle, lambda state: state.copy()])
def test_reading_a_state_that_is_being_stepped_is_refused(name, frames, read):
    engine = make_engine(name, LEVEL, 1_000_000)
    state = engine.start()
    assert "another thread" in refusal_while(lambda: engine.step(state, frames=frames), lambda: read(state))


def test_reading_a_batch_that_is_being_stepped_is_refused():
    batch = StateBatch(SIMULATOR.start(), 8)
    assert "another thread" in refusal_while(lambda: SIMULATOR.run_batch(batch, frames=2000), batch.rows)


def test_reading_an_empty_state_is_refused():
    with pytest.raises(ArgumentError, match="empty"):
        State().row()
