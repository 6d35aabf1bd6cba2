import pickle

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.graphs import Grid, build_graph
from gfcore.graphs.extended import Kind
from gfcore.graphs.grid import compress
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.search import find_route
from gfcore_ext.graphs.rectangle.builder import build
from gfcore_ext.graphs.rectangle.flight import first_impact
from gfcore_ext.graphs.rectangle.footing import Footing
from gfcore_ext.graphs.rectangle.model import RectangleModel
from gfcore_ext.graphs.rectangle.moves import least_slide_time
from tests.shared import SHARED, needs_shared

SHAPES = [(96, 52), (71, 70), (50, 100), (35, 142), (26, 192)]  # half width, height


def plain_stretches(solid):
    """What Footing finds, pixel by pixel."""

    def shapes_at(x, ground):
        return {
            height
            for reach, height in SHAPES
            if x >= reach and ground >= height
            if solid[ground, x - reach : x + 1].any() and solid[ground, x - 1 : x + reach].any()
            if not solid[ground - height : ground, x - reach : x + reach].any()
        }

    for ground in (np.flatnonzero((solid[1:] & ~solid[:-1]).any(axis=1)) + 1).tolist():
        row, run = {x: shapes_at(x, ground) for x in range(0, 1284, 4)}, []
        for x in range(0, 1280, 4):
            run += [x] if row[x] else []
            if not row[x] & row[x + 4]:
                if solid[ground, run].any():
                    yield run[0], run[-1], ground
                run = []


def boxed(start, diamond, *boxes):
    return Level(rectangle=start, diamonds=[diamond], obstacles=[Obstacle(*box) for box in boxes], time_limit=20)


def reached(level, *, extended):
    return len(find_route(build_graph(level, extended=extended)).diamonds)


@pytest.mark.parametrize("seed", range(6))
def test_stretches_equal_a_plain_reference(seed):
    level = generate("rectangle", seed=seed, obstacles=4 + 3 * seed)
    assert build_graph(level, extended=True).info == list(plain_stretches(Grid(level).to_array()))


BEYOND_THE_THESIS = {
    "a step of 80": (Kind.TIP, boxed((100, 710), (1100, 500), (900, 680, 340, 80))),
    "up across a gap": (Kind.TIP, boxed((100, 350), (1100, 330), (40, 400, 600, 40), (740, 368, 500, 40))),
    "a gap of 208": (Kind.TIP, boxed((100, 350), (1100, 360), (40, 400, 600, 40), (848, 400, 392, 40))),
    "a diamond under the ledge": (Kind.LEAP, boxed((100, 100), (560, 500), (40, 152, 600, 32), (40, 752, 1200, 8))),
}


@pytest.mark.parametrize(("kind", "level"), BEYOND_THE_THESIS.values(), ids=BEYOND_THE_THESIS)
def test_it_finds_moves_that_can_be_played(kind, level):
    graph = build_graph(level, extended=True)
    assert kind in graph.edges["kind"][list(find_route(graph).edges)]
    assert play(level, "thesis,graph=extended").complete


def test_a_step_under_a_low_roof_takes_an_in_between_shape():
    graph = build_graph(boxed((100, 710), (1100, 700), (900, 728, 340, 32), (40, 560, 1200, 32)), extended=True)
    assert graph.edges["height"][graph.edges["kind"] == Kind.TIP].tolist() == [156]


@pytest.mark.parametrize(
    "level",
    [
        boxed((100, 150), (1100, 210), (40, 200, 160, 32), (1000, 248, 240, 32)),
        boxed((100, 710), (1100, 600), (900, 640, 340, 120)),
        boxed((100, 710), (1100, 720), (600, 40, 100, 680)),
        boxed((100, 710), (600, 500)),
        boxed((100, 710), (640, 600), (400, 640, 168, 56), (712, 640, 168, 56)),
        boxed((300, 710), (1180, 620), (824, 664, 416, 32)),
    ],
    ids=["a flat fall", "a wall", "a slit", "too high", "a narrow niche", "a high, thin step"],
)
def test_it_does_not_promise_the_impossible(level):
    assert reached(level, extended=True) == 0


def test_most_of_what_it_promises_on_generated_levels_is_played():
    levels = [generate("rectangle", seed=seed, time_limit=40) for seed in range(200, 212)]
    promised = sum(reached(level, extended=True) for level in levels)
    assert sum(play(level, "thesis,graph=extended").diamonds for level in levels) >= 0.9 * promised > 0


@needs_shared
@pytest.mark.parametrize(("number", "plain", "played"), [(5, 2, 3), (7, 1, 3), (2, 4, 3)])
def test_it_agrees_with_play_where_the_thesis_graph_does_not(number, plain, played):
    level = load(SHARED / "levels" / "thesis.xml")[number]
    assert (reached(level, extended=False), reached(level, extended=True)) == (plain, played)


def test_replanning_starts_on_the_stretch_below():
    level = boxed((100, 150), (300, 160), (40, 200, 400, 32))
    graph = pickle.loads(pickle.dumps(build_graph(level, extended=True)))
    assert [len(find_route(graph, start=at).diamonds) for at in [(400, 100), (400, 700), (400, 5000)]] == [1, 0, 0]


def test_the_largest_levels_give_the_same_bytes_twice():
    level = generate("rectangle", seed=1, diamonds=64, obstacles=512)
    first, second = (build_graph(level, extended=True) for _ in range(2))
    assert first.edges.tobytes() == second.edges.tobytes() and first.nodes.tobytes() == second.nodes.tobytes()


def test_the_kernel_survives_bad_input():
    footing = Footing(compress(Level(rectangle=(100, 100)), "rectangle"))
    for wild in (np.nan, np.inf, -1e300):
        assert len(build(RectangleModel(footing, (wild, wild), [(wild, wild)]))) == 2
    for arguments in [(None, (0, 0), []), (footing, None, []), (footing, (0, 0), [(0, 0)] * 65)]:
        with pytest.raises((TypeError, ValueError)):
            RectangleModel(*arguments)
    with pytest.raises(TypeError):
        Footing(None)


def plain_impact(grid, x, bottom, vx, vy, height, thrust):
    """What `first_impact` finds, by steps of a millisecond."""
    width = 10_000 / height
    for t in np.arange(0, 5, 0.001).tolist():
        left, lowest = x + vx * t + thrust * t * t / 2 - width / 2, bottom + vy * t + 150 * t * t
        if not grid.box_is_free((left, lowest - height), width + 1, height + 1):
            return t
    return None


def test_arcs_end_where_small_steps_do():
    source, errors = np.random.default_rng(0), []
    for seed in range(12):
        level = generate("rectangle", seed=seed, obstacles=10)
        grid, footing = Grid(level), Footing(compress(level, "rectangle"))
        for x, bottom, vx, vy, thrust in source.uniform((40, 40, -300, 0, -200), (1240, 760, 300, 200, 200), (12, 5)):
            height = source.choice([50, 100, 200])
            if plain := plain_impact(grid, x, bottom, vx, vy, height, thrust):
                errors.append(abs(first_impact(footing, x, bottom, vx, vy, height, thrust)[0] - plain))
    assert len(errors) > 40
    assert max(errors) < 0.02


def test_the_time_of_a_slide_is_no_more_than_that_of_any_one_switch():
    source = np.random.default_rng(0)
    for speed, peak, final in source.uniform(-300, 300, (200, 3)).tolist():
        if not min(speed, final) <= peak <= max(speed, final):
            way = seconds = 0
            for start, end in (speed, peak), (peak, final):
                speeds = np.linspace(start, end, 2000)
                steps = abs(end - start) / 2000 / np.where(speeds * (end - start) > 0, 149, 235)
                way, seconds = way + steps @ speeds, seconds + steps.sum()
            assert least_slide_time(0, speed, way, final) <= seconds + 0.01
            if 0 < speed / peak < 1 and 0 < final / peak < 1:
                assert least_slide_time(0, speed, way, final) == pytest.approx(seconds, abs=0.01)
