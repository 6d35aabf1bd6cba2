"""What a round trip through `gfcore serve` adds to the same call in Python. The client only writes and reads a line."""

import json
import subprocess
import sys
import time
from statistics import median

import pytest

import gfcore

GROUP, TARGET = "gfcore serve: a round trip, less the call itself", "200 µs"
WORLD, NUMBER, CALLS = "rectangle", 4, 600


@pytest.fixture
def ask():
    command = [sys.executable, "-m", "gfcore", "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def ask(line):
            server.stdin.write(line)
            server.stdin.flush()
            return server.stdout.readline()

        ask(request("load", world=WORLD, level=NUMBER))
        yield ask


def request(call, **arguments):
    return json.dumps({"call": call, **arguments}).encode() + b"\n"


def timed(function, *arguments):
    began = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - began, result


def report(note, name, pairs):
    """Each pair is a round trip and then the same call here, so both meet the same machine."""
    assert all(b'"result"' in reply for (_, reply), _ in pairs)
    served, direct = (1e6 * median(seconds for seconds, _ in side) for side in zip(*pairs, strict=True))
    note(GROUP, f"{name}: {served:.0f} µs against {direct:.0f}", f"{served - direct:.0f} µs", target=TARGET)


def test_route(ask, note):
    graph, line = gfcore.build_graph(gfcore.load(WORLD)[NUMBER]), request("route")
    report(note, "a route", [(timed(ask, line), timed(gfcore.find_route, graph)) for _ in range(CALLS)])


def test_step(ask, note):
    simulator, line = gfcore.Simulator(gfcore.load(WORLD)[NUMBER]), request("step", rectangle=6)
    state = simulator.start()
    report(note, "a step", [(timed(ask, line), timed(simulator.step, state, 0, 6)) for _ in range(CALLS)])


def test_move(ask, note):
    simulator, pairs = gfcore.Simulator(gfcore.load(WORLD)[NUMBER]), []
    state = simulator.start()
    ask(request("start", frames=0))
    with gfcore.Planner(simulator.level, frames=0) as planner:
        while not state.done and len(pairs) < CALLS:
            sensors = simulator.sense(state)
            taken = [index for index in range(64) if sensors.taken >> index & 1]
            line = request("act", rectangle=sensors.rectangle._asdict(), taken=taken)
            pairs.append((timed(ask, line), timed(planner.act, sensors)))
            simulator.step(state, *pairs[-1][1][1])
    report(note, "a planner's move", pairs)
