import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, FileError, GfcoreWarning
from gfcore.levels import Level, Obstacle
from gfcore.physics import Nudge, Run, Simulator

LEVEL = Level(circle=(200, 720), rectangle=(900, 710), diamonds=[(300, 720), (500, 720)], time_limit=10)
ROLL = "2" * 400


@pytest.fixture(scope="module")
def run():
    return Run.simulate(LEVEL, ROLL, "7" * 5, agent="roller", latencies=[0.5, 0.25], stats={"seed": 3})


def mid_level_run():
    simulator = Simulator(LEVEL)
    state = simulator.start()
    simulator.run(state, ROLL[:120], "7" * 5)
    return Run.simulate(LEVEL, ROLL, start=state), state


def test_simulating_finds_the_result_and_drops_moves_after_the_end(run):
    rows = Simulator(LEVEL).trace(ROLL, "7" * 5)
    assert len(rows) == run.frames == len(run.circle) == len(run.rectangle) < 400
    assert (run.diamonds, run.taken, run.complete, run.official) == (2, 0b11, True, True)
    assert run.seconds == len(rows) / 100
    assert np.array_equal(run.trace(), rows)


@pytest.mark.parametrize(
    ("limit", "taken", "error", "expected"),
    [(10, 3, None, 600 + 150), (None, 3, None, 600 + 200), (10, 2, None, 300), (10, 3, "it raised", 0)],
)
def test_score(limit, taken, error, expected):
    run = Run(level=dataclasses.replace(LEVEL, time_limit=limit), circle="0" * 250, taken=taken, error=error)
    assert run.score(completion_bonus=200, diamond_bonus=300) == expected


def test_a_level_without_diamonds_is_complete_after_one_frame():
    run = Run.simulate(Level(circle=(200, 700)), "000")
    assert (run.frames, run.complete, run.score()) == (1, True, 1000)


def test_a_run_from_mid_level_continues_that_state(run):
    rest, state = mid_level_run()
    assert state.frame == rest.first_frame == 120
    assert (rest.frames, rest.taken, rest.official) == (run.frames, run.taken, False)
    assert np.array_equal(rest.trace(), run.trace()[120:])


def test_nudges_are_played_at_their_frames():
    simulator = Simulator(LEVEL)
    state = simulator.start()
    simulator.nudge(state, rectangle=(9, 0))
    simulator.run(state, ROLL[:30])
    simulator.nudge(state, circle=(-50, 0))
    simulator.run(state, ROLL[:30])
    run = Run.simulate(LEVEL, ROLL[:60], nudges=[Nudge(30, circle=(-50, 0)), Nudge(0, rectangle=(9, 0))])
    assert run.final_state() == state
    assert np.array_equal(run.trace()[-1], state.row())
    assert not run.official


def test_files_and_pickles_keep_everything(run, tmp_path):
    nudged = Run.simulate(LEVEL, "22", engine="pymunk", nudges=[Nudge(1, (3, 4))], error="no", max_seconds=7)
    for original in (run, nudged, mid_level_run()[0], Run(level=LEVEL)):
        original.save(tmp_path / "run.json")
        for twin in (Run.load(tmp_path / "run.json"), pickle.loads(pickle.dumps(original))):
            assert (twin, twin.latencies, twin.stats) == (original, original.latencies, original.stats)
            assert np.array_equal(twin.trace(), original.trace())


def test_a_start_in_another_layout_can_be_scored_but_not_replayed():
    run, _ = mid_level_run()
    data = run.to_dict() | {"a later key": 1}
    data["start"]["state"] = "AAAA"
    old = Run.from_dict(data)
    assert old.score() == run.score()
    with pytest.raises(ArgumentError, match="cannot restore the state at which the run starts, frame 120"):
        old.replay()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "other"}, "not a gfcore run"),
        ({"version": 2}, "newer than this release"),
        ({"circle": "229"}, "'9' at frame 2"),
        ({"rectangle": None}, "rectangle"),
        ({"taken": 4}, "taken must be"),
        ({"level": []}, "level"),
        ({"engine": ["exact"]}, "engine must be"),
        ({"nudges": [{"frame": 1, "circle": [1]}]}, "2 numbers"),
        ({"nudges": 3}, "malformed"),
        ({"start": {"frame": 1}}, "malformed"),
        ({"latencies": ["slow"]}, "latencies"),
        ({"stats": {"a": []}}, "stats"),
        ({"error": 1}, "error"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(run, tmp_path, change, message):
    (tmp_path / "bad.json").write_text(json.dumps(run.to_dict() | change))
    with pytest.raises(FileError, match=rf"bad\.json: .*{message}"):
        Run.load(tmp_path / "bad.json")


@pytest.mark.parametrize("content", [b"", b"{", b"\xff\xfe\xfd", b"[" * 100_000, b"[]"], ids=range(5))
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(FileError, match=r"bad\.json"):
        Run.load(tmp_path / "bad.json")


def test_a_file_of_version_1_opens_whole_and_replays():
    path = Path(__file__).with_name("version-1.json")
    run, stored = Run.load(path), json.loads(path.read_text())
    assert (run.first_frame, run.seconds, run.taken, run.circle) == (60, stored["seconds"], 0b11, stored["circle"])
    assert (run.agent, run.latencies, run.stats) == ("roller", (0.5, 0.25), {"seed": 3})
    assert run.nudges == (Nudge(70, circle=(20, 0)),)
    assert run.replay() == run


def test_unknown_keys_are_ignored_at_every_depth():
    level = Level(circle=(100, 720), diamonds=[(600, 720)], obstacles=[Obstacle(900, 700, 40, 40)])
    run = Run.simulate(level, "222", start=Simulator(level).start(), nudges=[Nudge(1, (5, 0))])
    data = run.to_dict()
    for record in (data, data["level"], data["level"]["obstacles"][0], data["start"], data["nudges"][0]):
        record["added_later"] = 1
    with pytest.warns(GfcoreWarning, match="added_later"):
        assert Run.from_dict(data) == run


def test_a_run_that_overflows_the_simulator_says_so():
    level = Level(circle=(300, 660), diamonds=[(600, 720)], obstacles=[Obstacle(200, 700, 200, 40)] * 100)
    run = Run.simulate(level, "0" * 50)
    assert "simulator overflowed" in run.error
    assert not run.official
    assert run.replay() == Run.from_dict(run.to_dict()) == run
