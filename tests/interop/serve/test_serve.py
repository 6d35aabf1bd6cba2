"""The server gives what the library gives, and outlives any request."""

import dataclasses
import io
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gfcore
from gfcore.interop.serve import Server
from gfcore.interop.serve.protocol import MAX_LINE_BYTES
from gfcore.levels import Elevator, level_to_dict

LEVEL = gfcore.load("circle")[1]
CLIENT = Path(__file__).parents[3] / "docs/examples/ServeClient.cs"


def strict(line):
    return json.loads(line, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


@pytest.fixture
def ask():
    server = Server()

    def ask(call, **arguments):
        reply = strict(server.answer(json.dumps({"call": call, **arguments}).encode()))
        return reply.get("result", reply.get("error"))

    ask("load", world="circle")
    yield ask
    ask("stop")


def test_a_level_comes_from_a_world_xml_or_an_object(ask):
    sources = [{"world": "circle", "level": 1.0}, {"xml": gfcore.dumps(LEVEL)}, {"level": level_to_dict(LEVEL)}]
    assert [ask("load", **source) for source in sources] == [{"level": level_to_dict(LEVEL), "track": "circle"}] * 3


def test_a_route_is_the_librarys_with_coordinates(ask):
    route = gfcore.find_route(gfcore.build_graph(LEVEL), start=(300, 720), taken=0b10)
    served = ask("route", start=[300, 720], taken=[1])
    assert (served["cost"], served["positions"]) == (route.cost, route.positions.tolist())


def test_a_solution_from_a_restored_state_finishes_in_the_simulator(ask):
    moved, saved = ask("step", circle=2, frames=30), ask("snapshot")
    assert ask("reset")["frame"] == 0
    assert ask("restore", **saved) == moved
    run = ask("solve", frames=50_000, threads=1, polish=False, from_state=True)
    end = ask("run", circle=run["circle"])
    assert (run["first_frame"], end["status"], end["frame"], end["taken"]) == (30, "complete", run["frames"], [0, 1, 2])


def test_a_planner_plays_frame_by_frame_through_a_change_of_level(ask):
    ask("start", frames=300)
    state = ask("reset")
    while state["status"] == "running":
        if state["frame"] == 20:
            state = ask("update", level=level_to_dict(LEVEL) | {"diamonds": LEVEL.diamonds[:2]})
        moves = ask("act", circle=state["circle"], taken=state["taken"], frame=state["frame"])
        state = ask("step", circle=moves["circle"])
    assert (state["status"], state["taken"]) == ("complete", [0, 1])
    assert (ask("goal", goal={"reach": [500, 720], "within": 20}), "plan" in ask("plan")) == ({}, True)


def test_bad_lines_get_errors_and_the_server_goes_on():
    causes = {
        b"{": "not valid JSON",
        b"\xff": "UTF-8",
        b"[" * 100_000: "not valid JSON",
        b"[]": "must be an object",
        b"x" * (2 * MAX_LINE_BYTES + 5): "limit of 4 MB",
        b'{"call": "_loaded"}': "call must be one of",
        b'{"call": "hello", "version": 2}': "speaks version 1",
        b'{"call": "step", "cirle": 2}': "should it be 'circle'",
        b'{"call": "restore"}': "needs 'snapshot'",
        b'{"call": "act"}': "call start",
    }
    last = json.dumps({"id": "a", "call": "load", "xml": "<Levels><Level1><Tipz/></Level1></Levels>"}).encode()
    replies = io.BytesIO()
    Server().serve(io.BytesIO(b"\r\n\n".join([*causes, last])), replies)
    *errors, loaded = map(strict, replies.getvalue().splitlines())
    for reply, cause in zip(errors, causes.values(), strict=True):
        assert cause in reply["error"]["message"]
    assert (loaded["id"], "result" in loaded, "<Tipz>" in loaded["warnings"][0]) == ("a", True, True)


def test_any_wrong_argument_is_named_as_one(ask):
    reading = ask("reset")["circle"]
    calls = {
        "load": {"world": "circle", "level": 1, "max_seconds": 9},
        "route": dict.fromkeys(["method", "character", "extended", "start", "taken", "budget", "iterations", "seed"]),
        "solve": dict.fromkeys(["budget", "seed", "goal", "control", "frame_skip", "polish"]) | {"frames": 50},
        "step": {"circle": 1, "rectangle": 0, "frames": 1},
        "run": {"circle": "12", "rectangle": ""},
        "restore": ask("snapshot"),
        "start": dict.fromkeys(["control", "deadline", "goal", "seed"]) | {"frames": 0},
        "act": {"circle": reading, "taken": [], "frame": None},
        "update": {"level": level_to_dict(LEVEL)},
        "goal": {"goal": None},
    }
    odd = [
        -1,
        0.5,
        1e400,
        10**30,
        "",
        "x",
        [],
        [[]],
        ["x", 1],
        {},
        {"reach": 1},
        {"collect": 1},
        reading | {"x": 1e300},
    ]
    rng = random.Random(0)
    for call, arguments in calls.items():
        assert "message" not in ask(call, **arguments)
        for key in arguments:
            for value in rng.sample(odd, 8):
                kind = ask(call, **arguments | {key: value}).get("type", "ArgumentError")
                assert kind in ("ArgumentError", "LevelError", "FileError"), (call, key, value)


@pytest.mark.skipif(not (shutil.which("mcs") and shutil.which("mono")), reason="needs Mono")
def test_the_c_sharp_client_finishes_a_level(tmp_path):
    program = tmp_path / "client.exe"
    subprocess.run(["mcs", "-r:System.Runtime.Serialization", f"-out:{program}", CLIENT], check=True)
    result = subprocess.run(["mono", program, sys.executable], capture_output=True, text=True, timeout=120)
    assert result.stdout.splitlines()[-1:] == ["complete with 3 diamonds"], result.stderr


def test_a_state_shows_where_the_elevators_are(ask):
    lift = Elevator(900, 300, 100, 20, 900, 500, "down", "circle")
    ask("load", level=level_to_dict(dataclasses.replace(LEVEL, elevators=[lift])))
    [(x, y, _, vy, _, _)] = ask("step", frames=21)["elevators"]
    assert (x, y, vy) == pytest.approx((950, 320.5, 50), abs=0.1)
