import json
import os
import subprocess
import sys

import pytest

from gfcore.cli import COMMANDS, run
from gfcore.graphs import build_graph
from gfcore.levels import Level, load, save
from gfcore.search import METHODS, find_route


@pytest.fixture
def gfcore(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lift.xml").write_text(
        '<Levels><Level1><SquareStartingPosition X="99" Y="99"/><SpecialPlatform/></Level1>'
        '<Level2><SquareStartingPosition X="99" Y="99"/></Level2></Levels>'
    )
    return lambda line: (run(line.split()), *capsys.readouterr())


def test_help_lists_every_command(gfcore):
    status, out, _ = gfcore("")
    assert status == 0
    assert [name for name in COMMANDS if f"\n  {name} " not in out] == []


def test_levels_lists_worlds_and_their_levels(gfcore):
    assert [row["world"] for row in json.loads(gfcore("levels --json")[1])] == ["circle", "cooperative", "rectangle"]
    fourth = json.loads(gfcore("levels rectangle --json")[1])[3]
    assert (fourth["level"], fourth["track"], fourth["diamonds"]) == (4, "rectangle", 9)
    assert "SpecialPlatform" in gfcore("levels lift.xml")[1].splitlines()[1]


def test_route_prints_what_the_library_finds(gfcore, tmp_path):
    route = find_route(build_graph(load("rectangle")[4]))
    printed = json.loads(gfcore("route rectangle --level 4 --json --out route.svg")[1])
    assert (printed["nodes"], printed["cost"], printed["optimal"]) == (list(route.nodes), route.cost, True)
    assert (tmp_path / "route.svg").exists()
    assert f"9 of 9 diamonds, cost {route.cost:g} px (optimal)" in gfcore("route rectangle -l 4")[1]


@pytest.mark.parametrize("method", METHODS)
def test_route_offers_every_method(gfcore, method):
    assert "3 of 3 diamonds" in gfcore(f"route rectangle --method {method} --budget 0.1")[1]


def test_moving_parts_stop_only_planning_on_their_own_level(gfcore, tmp_path):
    assert gfcore("show lift.xml --scale 0.1") == (0, "saved lift-1.png\n", "")
    assert (tmp_path / "lift-1.png").read_bytes().startswith(b"\x89PNG")
    assert gfcore("route lift.xml --level 2")[0] == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dance", "dance"),
        ("route", "WORLD"),
        ("route nowhere.xml", "nowhere.xml: no such file"),
        ("route circle --level 99 --json", "circle: there is no level 99; it has levels 1 to 12"),
        ("route circle --level two", "--level"),
        ("route circle --method luck", "luck"),
        ("route circle --budget nan", "budget"),
        ("route circle --character rectangle", "no rectangle"),
        ("route lift.xml", "lift.xml: level 1: moving parts are not supported: SpecialPlatform"),
        ("route circle --out route.jpg", ".png or .svg"),
        ("show circle --out missing/level.png", "no folder missing"),
        ("generate circle --diamonds 65", "diamonds"),
        ("generate triangle", "triangle"),
    ],
)
def test_bad_input_is_one_line_and_status_2(gfcore, line, cause):
    status, out, err = gfcore(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_terminal_without_accents_still_gets_its_table(tmp_path):
    save(Level(description="Café"), tmp_path / "w.xml")
    command = [sys.executable, "-m", "gfcore", "levels", tmp_path / "w.xml"]
    result = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}, check=True)
    assert rb"Caf\xe9" in result.stdout
