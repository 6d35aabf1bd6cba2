import dataclasses
import pickle

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, UnsupportedLevelError
from gfcore.levels import Elevator, Level
from gfcore.physics import Nudge, Run, Simulator, StateBatch, make_engine
from tests.physics.helpers import forgeries, wandering
from tests.physics.referee import recordings, scenes
from tests.shared import SHARED, needs_shared

LIFT = Elevator(200, 700, 200, 40, 200, 500, "up", "circle")
RIDE = Level(circle=(300, 660), rectangle=(700, 710), diamonds=[scenes.OUT_OF_REACH], elevators=[LIFT])


def assert_recorded_bits(runs):
    for number, level, circle, rectangle, expected in runs:
        rows = recordings.simulated(level, circle, rectangle)
        assert rows.tobytes() == np.ascontiguousarray(expected).tobytes(), f"level {number}"


def test_the_simulator_gives_the_bits_that_the_game_gave():
    runs = list(recordings.read(recordings.ELEVATORS))
    assert {elevator.direction for run in runs for elevator in run[1].elevators} >= {"up", "down", "left", "right"}
    assert_recorded_bits(runs)


@needs_shared
@pytest.mark.filterwarnings("ignore:.*it never moves")
def test_every_official_trace_is_matched_bit_for_bit():
    runs = list(recordings.read(SHARED / "elevators" / "traces.npz", SHARED / "elevators" / "levels.xml"))
    assert len(runs) == 25
    assert_recorded_bits(runs)


def test_an_elevator_carries_the_circle_and_turns_round():
    run = Run.simulate(RIDE, "0" * 500, nudges=[Nudge(100, rectangle=(50, 0))])
    heights = run.elevator_trace()[:, 0, 1]
    assert run.elevator_trace().shape == (500, 1, 6)
    assert 529 < heights.min() < 531 < heights[-1]
    assert run.trace()[300, 2] == pytest.approx(heights[300] - 60, abs=2)
    assert np.array_equal(Run.from_dict(run.to_dict()).final_state().elevators, run.elevator_trace()[-1])
    assert Run.simulate(dataclasses.replace(RIDE, elevators=()), "00").elevator_trace().shape == (2, 0, 6)


def test_batches_copies_and_edits_take_the_elevators_along():
    simulator, moves = Simulator(RIDE), wandering(0, 5, 60)
    state = simulator.start()
    simulator.step(state, frames=50)
    simulator.place(state, circle=state.circle._replace(radius=50, y=620))
    batch = StateBatch(pickle.loads(pickle.dumps(state)), 5)
    simulator.run_batch(batch, *moves)
    for stepped, *own in zip(batch, *moves, strict=True):
        twin = state.copy()
        simulator.run(twin, *own)
        assert twin == stepped
    assert batch[0].elevators[0, 1] < state.elevators[0, 1] - 30


def test_a_state_belongs_to_its_elevators():
    for change in ({"end_y": 400}, {"direction": None}, {"diamonds_needed": 1}, {"repeats": False}):
        other = dataclasses.replace(RIDE, elevators=[dataclasses.replace(LIFT, **change)])
        with pytest.raises(ArgumentError, match="another level"):
            Simulator(other).step(Simulator(RIDE).start())


def test_a_point_on_the_last_line_of_a_grid_stays_in_bounds():
    flush = Elevator(150, 40, 200, 720, 600, 40, "right", "circle")  # the game throws in its first frame
    simulator = Simulator(Level(circle=(100, 720), diamonds=[scenes.OUT_OF_REACH], elevators=[flush]))
    assert np.isfinite(simulator.trace("2" * 200)).all()


def test_forged_states_are_refused_or_harmless():
    simulator = Simulator(RIDE)
    honest = simulator.start()
    simulator.run(honest, "4" * 20, "7" * 20)
    stepped = [simulator.run(state, "4203", "7608") for state in forgeries(simulator, honest.to_bytes(), 0, 1500)]
    assert 0 < stepped.count(4) <= len(stepped) < 1500


def test_what_cannot_be_played_is_refused():
    with pytest.raises(UnsupportedLevelError, match="crashes the official game when agents play"):
        Simulator(Level(circle=(100, 720), moving_parts=["SpecialPlatform"]))
    with pytest.raises(UnsupportedLevelError):
        make_engine("pymunk", RIDE)
