import numpy as np
import pytest

from tests.physics.referee import recordings, scenes
from tests.shared import needs_game, needs_shared

RUNS = list(recordings.read(recordings.RECORDED))


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"level{run[0]}")
def test_the_simulator_gives_the_bits_that_the_game_gave(run):
    assert recordings.first_difference(*run[1:]) is None


def test_a_difference_in_one_bit_is_found():
    _, level, circle, rectangle, rows = RUNS[0]
    changed = rows.copy()
    changed[40, 9] = np.nextafter(changed[40, 9], np.float32(0))
    assert recordings.first_difference(level, circle, rectangle, changed).startswith("frame 40, column 9")


def test_the_recordings_reach_every_rule():
    rows = np.concatenate([run[4] for run in RUNS])
    assert {run[1].track for run in RUNS} == {"circle", "rectangle", "both"}
    assert rows[:, 0].any(), "a diamond is taken"
    assert rows[:, 4].min() <= -437, "the circle jumps"
    assert rows[:, 7].max() == 60, "it grows to the full"
    assert max(rows[:, 14].min(), rows[:, 15].min()) < 53, "the rectangle morphs all the way in both directions"
    assert np.abs(np.sin(rows[:, 12])).max() > 0.99, "it topples"


@needs_game
@needs_shared
def test_fresh_runs_in_the_game_agree(tmp_path):
    recordings.record([scenes.scene(seed, frames=120) for seed in range(2000, 2005)], tmp_path / "fresh.npz")
    assert [recordings.first_difference(*run[1:]) for run in recordings.read(tmp_path / "fresh.npz")] == [None] * 5
