import copy
import pickle

import pytest

from gfcore.agents import play
from gfcore.agents.ucm import UcmAgent
from gfcore.control.cooperative import navigator
from gfcore.core.errors import ArgumentError
from gfcore.levels import Obstacle, load
from gfcore.physics import Simulator
from gfcore_ext.agents.ucm import Team
from gfcore_ext.control.problem import CompiledProblem
from tests.graphs import scenes


@pytest.mark.parametrize("name", ["LIFT", "TILT", "BOOSTED_TILT", "BOOSTED_CROSS", "FERRY", "DROP", "SWAP", "SHAFT"])
def test_each_kind_of_teamwork_is_played_through_noise_and_lag(name):
    run = play(getattr(scenes, name), "ucm", noise=1, lag=(1, 5))
    assert run.complete, run.error


@pytest.mark.parametrize("conditions", [{"engine": "pymunk"}, {"nudges": 0.5}, {"slip": 0.1, "speed_noise": 2}])
def test_a_game_that_strays_from_the_simulator_is_finished(conditions):
    assert play(scenes.LIFT, "ucm", noise=1, lag="game", **conditions).complete


def test_the_rectangle_gets_over_a_seam_on_pymunk():
    floors = Obstacle(40, 360, 864, 48, "rectangle"), Obstacle(904, 360, 336, 48)
    level = scenes.scene((1112, 296), (200, 300), [(200, 90)], *floors)
    assert play(level, "ucm", engine="pymunk", noise=1, lag="game").complete


def test_runs_repeat_and_an_agent_can_be_used_again():
    agent, level = UcmAgent(), load("cooperative")[2]
    first, second = (play(level, agent, seed=5, noise=1, lag="game", nudges=0.3) for _ in range(2))
    assert (first.circle, first.rectangle) == (second.circle, second.rectangle)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda agent: pickle.loads(pickle.dumps(agent))])
def test_an_agent_that_has_played_can_be_pickled(clone):
    agent = UcmAgent(lookahead=40)
    run = play(scenes.LIFT, agent)
    twin = clone(agent)
    assert twin.lookahead == 40
    assert play(scenes.LIFT, twin).circle == run.circle


def test_a_decision_simulates_no_more_than_its_share():
    simulator = Simulator(scenes.LIFT)
    team = Team(CompiledProblem(simulator.world, 1), navigator(scenes.LIFT), 70)
    state, shares = simulator.start(), []
    while not state.done:
        before = team.frames
        simulator.step(state, *team.act(state, False))
        shares.append(team.frames - before)
    assert state.diamonds == 1
    assert max(shares) == 70


def test_a_rectangle_that_starts_astride_a_gap_gets_going():
    boxes = Obstacle(300, 660, 310, 16), Obstacle(670, 660, 570, 16), Obstacle(1000, 40, 32, 720, "circle")
    assert play(scenes.scene((100, 720), (640, 600), [(1150, 620)], *boxes), "ucm").complete


def test_a_level_with_nothing_in_reach_is_played_to_its_end():
    run = play(scenes.scene((200, 720), (900, 710), [(640, 2000)]), "ucm")
    assert (run.error, run.frames) == (None, 4500)


def test_bad_arguments_are_explained():
    simulator = Simulator(scenes.LIFT)
    with pytest.raises(ArgumentError):
        UcmAgent(lookahead=0)
    with pytest.raises(ArgumentError):
        UcmAgent().act(simulator.sense(simulator.start()))
    with pytest.raises(ArgumentError):
        play(load("circle")[1], "ucm")


def test_the_team_refuses_a_state_of_another_level():
    team = Team(CompiledProblem(Simulator(scenes.LIFT).world, 1), navigator(scenes.LIFT), 10)
    with pytest.raises(ValueError, match="level"):
        team.act(Simulator(scenes.TILT).start(), False)
