import json
import os
import threading
from pathlib import Path

import pytest

from gfcore import cli
from gfcore.core.errors import ArgumentError
from gfcore.interop.official import OfficialGame, OfficialGameError, play_official
from gfcore.interop.official.server import AgentServer
from gfcore.levels import Level, Obstacle, save
from gfcore.physics import Move
from tests.interop.official.players import Talker
from tests.interop.official.stand_in import SENSORS, SETUP

LEVEL = Level(circle=(200, 700), diamonds=[(400, 700)], time_limit=5)
PLAYERS = "tests.interop.official.players:"


def test_an_object_plays_and_the_result_is_the_games(game):
    class Local(Talker):
        pass

    endless = Level(circle=(200, 700), diamonds=[(400, 700)])
    result = play_official(game, endless, Local(Move.JUMP), seed=4, max_seconds=6.5)
    assert (result.diamonds, result.seconds, result.complete, result.score()) == (1, 0.5, True, 1100)
    assert (result.circle, result.rectangle, len(result.latencies)) == ("333", "000", 3)
    for part in ("--no-rendering -st 0 1", '<TimeLimit value="7"', "nyanyan.wav", "seed 4", "to the descriptor"):
        assert part in result.output


def test_a_world_is_totalled_and_one_failure_loses_nothing_else(game, capsys, monkeypatch):
    monkeypatch.setenv("STAND_IN", "crash in 2")
    save([LEVEL] * 3, "world.xml")
    options = ["--completion-bonus", "200", "--results", "kept.csv", "--window", "--verbose", "--json"]
    assert cli.run(["official", str(game), "world.xml", "-a", PLAYERS + "Talker", *options]) == 2
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert (report["diamonds"], report["seconds"], report["complete"], report["score"]) == (2, 1, False, 560)
    assert [row["score"] for row in report["levels"]] == [280, 0, 280]
    assert [line[0] for line in Path("kept.csv").read_text().splitlines()] == ["L", "1", "3"]
    assert "--no-rendering" not in err
    assert err.splitlines()[-1].startswith("gfcore: world.xml: level 2: the game ended")


@pytest.mark.parametrize(
    ("player", "fault", "timeout", "message"),
    [
        ("Raiser", "", 30, r"the agent failed before the first move: RuntimeError: out of ideas \(players.py"),
        ("Quitter", "", 30, "the agent was lost before the first move: its process ended with status 9"),
        ("Sleeper", "", 3, "the agent hung in setup"),
        ("Talker", "hang", 0.2, "the game hung before the first move"),
        ("Talker", "crash", 30, "status 1 and no result: System.Exception: the game broke"),
        ("Talker", "garble", 30, "cannot read the game's Results.csv"),
    ],
)
def test_each_failure_is_explained(game, monkeypatch, player, fault, timeout, message):
    monkeypatch.setenv("STAND_IN", fault)
    with pytest.raises(OfficialGameError, match=message):
        play_official(game, LEVEL, PLAYERS + player, timeout=timeout)


@pytest.mark.parametrize("program", ["mono", "mcs", "xvfb-run"])
def test_a_missing_program_is_named(game, program):
    Path("bin", program).unlink()
    with pytest.raises(OfficialGameError, match=f"needs {program},"):
        OfficialGame(game)


def test_a_failed_compilation_is_quoted(game):
    Path("bin/mcs").write_text("#!/bin/sh\necho 'A.cs: error CS0234: no such type'; echo 1 error; exit 1\n")
    with pytest.raises(OfficialGameError, match=r"cannot compile.*CS0234"):
        OfficialGame(game)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "circle", "-a", PLAYERS + "Talker"], "no GeometryFriends.exe"),
        (["the game", "circle", "-a", "nobody"], "unknown agent"),
        (["the game", "rectangle", "-a", PLAYERS + "Talker"], "does not play"),
        (["the game", "circle", "-l", "99"], "no level 99"),
        (["the game"], "name a WORLD"),
    ],
)
def test_bad_input_is_refused_before_playing(game, capsys, arguments, message):
    assert cli.run(["official", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_an_agent_that_cannot_be_sent_is_refused(game):
    with pytest.raises(ArgumentError, match="pass its class"):
        play_official(game, LEVEL, Talker(threading.Lock()))


def test_export_writes_a_folder_that_starts_the_agent(game):
    assert cli.run(["official", str(game), "--export", "out/agents", "-a", PLAYERS + "Talker", "--seed", "5"]) == 0
    assert sorted(path.suffix for path in Path("out/agents").iterdir()) == [".cs", ".dll", ".txt"]
    assert {f"--agent={PLAYERS}Talker", "--seed=5"} < set(Path("out/agents/GfcoreAgent.txt").read_text().splitlines())


def test_requests_become_a_level_and_sensors():
    class Spy:
        def setup(self, level, time_limit, seed):
            self.given = level, time_limit, seed

        def act(self, sensors):
            self.sensors = sensors
            return Move.TALLER

    def reading(*diamonds):
        return {"circle": [200.5, 700, 1, 2, 40], "rectangle": [500, 700, 3, 4, 100], "diamonds": list(diamonds)}

    seat = AgentServer(spy := Spy(), seed=3, max_seconds=50)
    obstacles = {"both": [[600, 620, 201, 41]], "circle": [[925.5, 316, 51, 33]], "rectangle": []}
    seat.setup({"sensors": reading([1, 2], [3, 4], [3, 4]), "obstacles": obstacles, "time_limit": float("inf")})
    boxes = [Obstacle(500, 600, 201, 41), Obstacle(900.5, 300, 51, 33, "circle")]
    level = Level(circle=(200.5, 700), rectangle=(500, 700), diamonds=[(1, 2), (3, 4), (3, 4)], obstacles=boxes)
    assert spy.given == (level, 50, 3)
    for diamonds in ([[1, 2]], [[1, 2], [3, 4], [3, 4]]):  # the second reading is the older
        assert seat.act({"sensors": reading(*diamonds)}) == "07"
        assert spy.sensors == ((200.5, 700, 1, 2, 40), (500, 700, 3, 4, 100), 0b110)


def test_the_agent_is_not_called_after_the_last_diamond():
    server = AgentServer(Talker(Move.JUMP), 0, 120)
    server.setup(SETUP)
    answers = [server.act({"sensors": SENSORS | {"diamonds": left}}) for left in (SENSORS["diamonds"], [])]
    assert answers == ["30", "00"]


def test_the_game_gets_a_scratch_home_and_the_agent_the_users(game, monkeypatch):
    class Homely(Talker):
        def setup(self, *_):
            print("the agent's", os.environ["HOME"], os.environ.get("XDG_DATA_HOME"))

    monkeypatch.setenv("HOME", "/home/someone")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    output = play_official(game, LEVEL, Homely()).output
    assert "the agent's /home/someone None" in output
    assert f"the game's {game.parent / 'scratch'}" in output
