import pytest

from gfcore.agents import play
from gfcore.agents.thesis import ThesisAgent
from gfcore.core.errors import ArgumentError
from gfcore.evaluation import evaluate
from gfcore.graphs import build_graph
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import Simulator
from gfcore.search import METHODS, Route, find_route
from tests.shared import SHARED, needs_shared

LEVELS = load("rectangle")
AS_IN_THE_GAME = {"noise": 1, "lag": "game"}


@pytest.mark.parametrize("number", LEVELS)
def test_it_finishes_the_bundled_levels(number):
    assert play(LEVELS[number], "thesis", **AS_IN_THE_GAME).complete


@pytest.mark.parametrize("agent", ["kim", "thesis,graph=extended", *(f"thesis,method={name}" for name in METHODS)])
def test_every_search_drives(agent):
    assert play(LEVELS[2], agent, **AS_IN_THE_GAME).complete


@pytest.mark.parametrize("conditions", [{"engine": "pymunk"}, {"lag": 5}, {"nudges": 1}])
def test_it_copes_with_a_world_that_it_cannot_predict(conditions):
    assert play(LEVELS[3], "thesis", noise=1, **conditions).complete


def test_a_seed_fixes_the_run_even_when_the_agent_is_reused():
    agent = ThesisAgent("mcts")
    first, _, again = (play(LEVELS[3], agent, seed=seed, nudges=1, **AS_IN_THE_GAME) for seed in (4, 5, 4))
    assert first == again


def test_pushed_off_its_platform_it_plans_again():
    level = Level(rectangle=(500, 250), diamonds=[(800, 260), (900, 720)], obstacles=[Obstacle(440, 300, 400, 32)])
    simulator, agent = Simulator(level, max_seconds=15), ThesisAgent()
    agent.setup(level, 15, 0)
    state = simulator.start()
    simulator.nudge(state, rectangle=(-350, 0))
    while not state.done:
        simulator.step(state, rectangle=agent.act(simulator.sense(state)))
    assert state.taken == 0b10


def test_a_flat_fall_that_no_run_up_allows_is_not_tried():
    ledges = [Obstacle(40, 200, 160, 32), Obstacle(1000, 248, 240, 32)]
    level = Level(rectangle=(100, 150), diamonds=[(1100, 210)], obstacles=ledges, time_limit=5)
    run = play(level, "thesis,graph=thesis")
    assert run.error is None and run.final_state().rectangle.y < 200


def test_a_search_of_ones_own_can_drive():
    class OnlyTheFirst(ThesisAgent):
        def search(self, graph, taken):
            return find_route(graph, taken=taken | 0b10)

    level = Level(rectangle=(600, 710), diamonds=[(300, 720), (1100, 720)], time_limit=8)
    assert play(level, OnlyTheFirst()).taken == 0b01


@pytest.mark.parametrize(
    "level",
    [
        Level(rectangle=(600, 400)),
        Level(rectangle=(600, 400), diamonds=[(-500, 9000)]),
        Level(rectangle=(600, 400), diamonds=[(99, 700)], obstacles=[Obstacle(0, 0, 1280, 800)]),
        Level(rectangle=(5000, 5000), diamonds=[(99, 700)]),
        *(generate("rectangle", seed=seed, diamonds=30, obstacles=40) for seed in range(3)),
    ],
)
def test_odd_levels_raise_nothing(level):
    assert play(level, "thesis", max_seconds=6).error is None


@pytest.mark.parametrize("bad", [{"method": "dijkstra"}, {"graph": "circle"}, {"iterations": 0}])
def test_bad_options_are_refused(bad):
    with pytest.raises(ArgumentError):
        ThesisAgent(**bad)


@needs_shared
@pytest.mark.parametrize(
    ("agent", "world", "measure", "target"),
    [
        ("thesis,graph=thesis", "rectangle-2014", "score", 7500),
        ("thesis,graph=thesis", "thesis", "diamonds", 36),
        ("kim", "rectangle-2014", "score", 4500),
    ],
)
def test_the_published_levels(agent, world, measure, target):
    path = SHARED / "levels" / f"{world}.xml"
    (total,) = evaluate(agent, path, seeds=1, workers=1, max_seconds=50, **AS_IN_THE_GAME).totals
    assert getattr(total, measure) >= target


def nearest_first(graph):
    return Route.from_edges(graph, find_route(graph, "greedy").edges)


@pytest.mark.parametrize("agent", [ThesisAgent(nearest_first), f"thesis,method={__name__}:nearest_first"])
def test_any_function_from_a_graph_to_a_route_drives(agent):
    assert play(LEVELS[2], agent, **AS_IN_THE_GAME).complete


def test_a_function_sees_only_the_diamonds_that_are_left():
    seen = []
    agent = ThesisAgent(lambda graph: seen.append(graph.adjacency.diamonds) or find_route(graph))
    agent.search(build_graph(LEVELS[2]), taken=0b1)
    assert seen == [2 ** len(LEVELS[2].diamonds) - 2]


def test_a_bad_function_is_refused():
    assert "must return a Route" in play(LEVELS[2], ThesisAgent(lambda graph: [0])).error
    for options in [{"method": "math:pi"}, {"method": "nowhere:search"}, {"method": nearest_first, "iterations": 5}]:
        with pytest.raises(ArgumentError):
            ThesisAgent(**options)
