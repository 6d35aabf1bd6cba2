import dataclasses
import json

import numpy as np
import pytest
from PIL import Image

from gfcore import cli
from gfcore.levels import Level, load
from gfcore.physics import Run, Simulator

LEVEL = Level(circle=(200, 720), diamonds=[(280, 720)], time_limit=10)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Run.simulate(LEVEL, "2" * 200)
    run.save("run.json")
    return run


def test_it_prints_the_result_and_writes_each_kind_of_file(run, capsys):
    assert cli.run(["replay", "run.json", "-o", "a.csv", "-o", "a.png", "-o", "a.gif"]) == 0
    assert capsys.readouterr().out == f"1 of 1 diamonds in {run.seconds:.2f} s, complete, score {run.score():.0f}\n"
    table = np.loadtxt("a.csv", np.float32, delimiter=",", skiprows=1)
    assert np.array_equal(table[:, 3:], run.trace())
    assert table[-1, :3].tolist() == [run.frames - 1, 2, 0]
    with Image.open("a.png") as picture, Image.open("a.gif") as animation:
        assert picture.format == "PNG"
        assert animation.n_frames > 5


def test_a_false_claim_is_reported(run, capsys):
    dataclasses.replace(run, circle="1" * run.frames).save("run.json")
    assert cli.run(["replay", "run.json", "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["diamonds"], result["matches"], result["status"]) == (0, False, "running")


def test_another_engine_may_differ(run, capsys):
    assert cli.run(["replay", "run.json", "--engine", "pymunk", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["engine"] == "pymunk"


@pytest.mark.usefixtures("run")
def test_moves_can_be_played_in_a_world():
    assert cli.run(["replay", "circle", "-l", "2", "--circle", "2223", "-o", "new.json"]) == 0
    assert np.array_equal(Run.load("new.json").trace(), Simulator(load("circle")[2]).trace("2223"))


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "missing.json: cannot read"),
        (["circle"], "give --circle or --rectangle"),
        (["run.json", "-o", "a.bmp"], "must end in"),
        (["run.json", "-o", "nowhere/a.csv"], "no folder"),
        (["run.json", "--engine", "box2d"], "engine must be"),
        (["run.json", "--diamond-bonus", "nan"], "diamond_bonus"),
    ],
)
def test_bad_input_is_one_line(capsys, arguments, message):
    assert cli.run(["replay", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
