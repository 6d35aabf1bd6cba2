import json

import pytest

from gfcore.cli import run
from gfcore.levels import Level, Obstacle, save

STEP = Obstacle(900, 680, 340, 80)  # too high for the thesis's graph


@pytest.fixture
def route(capsys, tmp_path):
    def printed(diamonds, *options):
        save([Level(rectangle=(100, 710), diamonds=diamonds, obstacles=[STEP])], tmp_path / "world.xml")
        assert run(["route", str(tmp_path / "world.xml"), *options]) == 0
        return capsys.readouterr().out

    return printed


def test_it_falls_to_the_extended_graph_and_says_so(route):
    out = route([(1100, 640)])
    assert "1 of 1 diamonds" in out
    assert " s (optimal)" in out
    assert "the thesis's graph takes 0" in out


def test_it_keeps_the_graph_that_it_is_told_to_use(route):
    assert "missed diamond 0 at (1100, 640)" in route([(1100, 640)], "--thesis")
    assert json.loads(route([(500, 720)], "--extended", "--json"))["graph"] == "extended"


def test_json_has_coordinates_and_what_was_missed(route):
    printed = json.loads(route([(600, 100), (500, 720)], "--json"))
    assert (printed["graph"], printed["cost_unit"], printed["missed"]) == ("thesis", "px", [0])
    assert printed["positions"] == [[100, 759], [500, 759]]
