"""Learning the table, and its file."""

import json

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.agents.oonishi import OonishiAgent, Table
from gfcore.agents.oonishi.table import shipped_table
from gfcore.agents.oonishi.training import EMPTY_FLOOR, train
from gfcore.cli import run
from gfcore.core.errors import ArgumentError, FileError
from gfcore.levels import load
from gfcore.physics import Move, Simulator


def test_the_command_rebuilds_the_shipped_table(tmp_path, capsys):
    path = tmp_path / "table.npz"
    assert run(["train", str(path), "--json"]) == 0
    printed, shipped = json.loads(capsys.readouterr().out), shipped_table()
    assert (printed["gravity"], printed["jump_speed"]) == (shipped.gravity, shipped.jump_speed)
    assert (Table.load(path).forward == shipped.forward).all()
    assert play(load("circle")[1], OonishiAgent(path)).complete


def test_gradient_descent_finds_the_games_constants_from_any_seed():
    first, second = train(1, steps=2000), train(2, steps=2000)
    for table in first, second:
        assert (table.gravity, table.jump_speed) == pytest.approx((300, 437), abs=0.5)
    assert (first.forward != second.forward).any()


@pytest.mark.parametrize("speed", [-180, -100, -20, 0, 60, 140])
@pytest.mark.parametrize("place", [440, 640, 800])
def test_the_controller_reaches_a_place_at_a_speed(place, speed):
    simulator = Simulator(EMPTY_FLOOR, max_seconds=7)
    state = simulator.start()
    while not (abs(state.circle.x - place) < 4 and abs(state.circle.vx - speed) < 10):
        direction = shipped_table().direction(state.circle.x, state.circle.vx, place, speed)
        assert simulator.step(state, circle=Move.ROLL_RIGHT if direction > 0 else Move.ROLL_LEFT)


def test_files_that_are_not_tables_are_refused(tmp_path):
    fields = {"version": 1, "gravity": 300.0, "jump_speed": 437.0, "forward": shipped_table().forward}
    (tmp_path / "text.npz").write_text("not a table")
    np.savez(tmp_path / "newer.npz", **fields | {"version": 2})
    np.savez(tmp_path / "small.npz", **fields | {"forward": np.zeros(3, bool)})
    np.savez(tmp_path / "floating.npz", **fields | {"gravity": 0.0})
    np.savez(tmp_path / "partial.npz", version=1)
    for path in [*tmp_path.iterdir(), tmp_path / "absent.npz"]:
        with pytest.raises(FileError, match=path.name):
            OonishiAgent(path)


@pytest.mark.parametrize("arguments", [{"seed": -1}, {"seed": 1.5}, {"steps": 0}])
def test_bad_training_arguments_are_refused(arguments):
    with pytest.raises(ArgumentError):
        train(**arguments)
