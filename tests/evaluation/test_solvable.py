import json
from itertools import islice

import pytest

from gfcore.cli import run
from gfcore.evaluation.solvable import check_solvable, solvable_levels
from gfcore.graphs import build_graph
from gfcore.levels import Level, Obstacle, bundled_worlds, generate, load, loads
from gfcore.search import find_route

BUNDLED = {f"{name}-{number}": level for name in bundled_worlds() for number, level in load(name).items()}


@pytest.mark.parametrize("name", BUNDLED)
def test_the_solver_finishes_every_bundled_level(name):
    level = BUNDLED[name]
    assert level.description and level.time_limit
    assert level.track == name.partition("-")[0].replace("cooperative", "both")
    proof = check_solvable(level)
    assert proof, proof.reason
    assert proof.run.final_state().taken == 2 ** len(level.diamonds) - 1


def test_the_bundled_worlds_have_large_levels_and_traps():
    assert len(BUNDLED) >= 30
    for name in ("rectangle-4", "rectangle-8", "circle-7", "cooperative-7"):
        assert len(BUNDLED[name].diamonds) == 9
    for name in ("rectangle-3", "rectangle-5", "rectangle-8"):
        graph = build_graph(BUNDLED[name])
        assert len(find_route(graph, "greedy").diamonds) < len(find_route(graph).diamonds)


@pytest.mark.parametrize(
    ("level", "reason"),
    [
        (Level(diamonds=[(600, 700)]), "no character"),
        (Level(circle=(200, 720), diamonds=[(600, 700), (600, 900)]), "diamond 1"),
        (Level(circle=(200, 700), diamonds=[(600, 600)], obstacles=[Obstacle(500, 500, 200, 260)]), "diamond 0"),
    ],
)
def test_plain_impossibility_needs_no_search(level, reason):
    proof = check_solvable(level)
    assert (bool(proof), proof.verdict, proof.run) == (False, "impossible", None)
    assert reason in proof.reason


def test_a_diamond_that_sticks_out_of_the_floor_can_be_taken():
    assert check_solvable(Level(circle=(200, 720), diamonds=[(400, 780)]))


def test_a_failed_search_proves_nothing():
    proof = check_solvable(Level(rectangle=(200, 700), diamonds=[(400, 720), (600, 100)], time_limit=5), frames=20_000)
    assert (bool(proof), proof.verdict, proof.run.complete) == (False, "unknown", False)


@pytest.mark.parametrize("track", ["rectangle", "circle", "cooperative"])
def test_kept_levels_come_with_their_seed_and_proof(track):
    for seed, proof in islice(solvable_levels(track, seed=5, diamonds=2, frames=100_000), 2):
        assert proof.run.complete
        assert proof.run.level == generate(track, seed=seed, diamonds=2)


def test_generate_prints_or_saves_the_same_world(capsys, tmp_path):
    line = ["generate", "circle", "-n", "2", "--seed", "4", "--diamonds", "2", "--obstacles", "3"]
    assert run(line) == 0
    assert loads(capsys.readouterr().out) == {
        n: generate("circle", seed=n + 3, diamonds=2, obstacles=3) for n in (1, 2)
    }
    assert run([*line, "--solvable", "--json", "--out", str(tmp_path / "w.xml")]) == 0
    seeds = {row["level"]: row["seed"] for row in json.loads(capsys.readouterr().out)}
    assert load(tmp_path / "w.xml") == {n: generate("circle", seed=seeds[n], diamonds=2, obstacles=3) for n in (1, 2)}


def test_generate_gives_up_on_levels_that_cannot_be_finished(capsys):
    assert run(["generate", "circle", "--solvable", "--time-limit", "1", "--diamonds", "9", "--frames", "100"]) == 2
    assert "made 0 of 10 levels" in capsys.readouterr().err
