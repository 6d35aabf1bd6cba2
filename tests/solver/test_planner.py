"""The live planner. Work is counted in simulated frames wherever a result is checked, so that every run repeats."""

import dataclasses
import gc
import math
import random
import threading
import time

import pytest

import gfcore
from gfcore import ArgumentError, Collect, Level, Move, Obstacle, Planner, Reach, Simulator
from gfcore.physics import make_engine

WORLDS = ("circle", "rectangle", "cooperative")
OPEN = Level(circle=(640, 720), diamonds=[(200, 720), (1100, 500)])


def drive(planner, world, state=None, frames=4000, *, meddle=lambda state, moves: moves, until=lambda state: False):
    """Play, and return the last state and the modes that were used."""
    state, modes = state or world.start(), set()
    while not state.done and state.frame < frames and not until(state):
        world.step(state, *meddle(state, planner.act(world.sense(state))))
        modes.add(planner.mode)
    return state, modes


def planner_threads():
    return [thread for thread in threading.enumerate() if thread.name == "gfcore-planner"]


def test_with_no_deadline_a_decision_does_not_wait_for_the_background_search():
    level = gfcore.load("circle")[1]
    with Planner(level, threads=1, frames=200) as planner:
        end, _ = drive(planner, Simulator(level))
    assert end.diamonds == len(level.diamonds)


@pytest.mark.parametrize("world", WORLDS)
def test_a_predictable_world_earns_the_searched_run(world):
    level = gfcore.load(world)[3]
    wary, never = drive(Planner(level, frames=600, probation=10**6), Simulator(level))
    planner = Planner(level, frames=600, probation=50)
    end, modes = drive(planner, Simulator(level))
    assert end.diamonds == wary.diamonds == len(level.diamonds)
    assert "playback" in modes - never and end.frame < wary.frame
    assert not planner.drifted
    assert planner.plan.official and planner.plan.replay().frames == end.frame


@pytest.mark.parametrize("world", WORLDS)
def test_another_physics_gets_feedback(world):
    level = gfcore.load(world)[3]
    planner = Planner(level, frames=600)
    end, modes = drive(planner, make_engine("pymunk", level))
    assert end.diamonds == len(level.diamonds) and planner.drifted and "playback" not in modes


def test_a_frame_budget_repeats_exactly_and_is_kept():
    def moves(seed):
        played, planner = [], Planner(OPEN, frames=500, seed=seed, probation=0)
        drive(planner, Simulator(OPEN), meddle=lambda state, moves: played.append(moves) or moves)
        assert 0 < planner.frames <= len(played) * 560
        return played

    assert moves(1) == moves(1)


@pytest.mark.parametrize("world", WORLDS)
def test_missed_ticks(world):
    level, rng = gfcore.load(world)[2], random.Random(0)
    simulator, planner = Simulator(level), Planner(level, frames=600)
    state = simulator.start()
    while not state.done:
        simulator.step(
            state, *planner.act(simulator.sense(state), frame=state.frame), frames=rng.choice((1, 1, 1, 2, 4))
        )
    assert state.diamonds == len(level.diamonds) and not planner.drifted


def test_a_long_gap_a_repeated_frame_and_one_that_goes_back():
    simulator, planner = Simulator(OPEN), Planner(OPEN, frames=600)
    state = simulator.start()
    simulator.step(state, Move.ROLL_RIGHT, frames=150)
    assert planner.act(simulator.sense(state), frame=150) == planner.act(simulator.sense(state), frame=150)
    with pytest.raises(ArgumentError, match="gone back"):
        planner.act(simulator.sense(state), frame=20)
    assert drive(planner, simulator, state)[0].diamonds == 2


@pytest.mark.parametrize("world", WORLDS)
def test_moves_that_are_not_applied(world):
    level, rng = gfcore.load(world)[2], random.Random(0)
    end, _ = drive(
        Planner(level, frames=600), Simulator(level), meddle=lambda _, moves: moves if rng.random() > 0.1 else (0, 0)
    )
    assert end.diamonds == len(level.diamonds)


def test_a_shove_ends_playback_and_the_level_is_still_finished():
    simulator, planner = Simulator(OPEN), Planner(OPEN, frames=3000, probation=20)
    state, _ = drive(planner, simulator, until=lambda _: planner.mode == "playback")
    simulator.nudge(state, circle=(150, 0))
    end, modes = drive(planner, simulator, state)
    assert end.diamonds == 2 and "playback" not in modes


@pytest.mark.parametrize("engine", ["exact", "pymunk"])
def test_where_the_route_does_not_reach_the_search_finds_a_way(engine):
    level = Level(circle=(200, 720), rectangle=(700, 710), diamonds=[(700, 290)])
    planner = Planner(level, control="circle", frames=3000)
    assert drive(planner, make_engine(engine, level))[0].diamonds == 1


def test_one_of_a_pair_takes_what_it_can_while_its_partner_wanders():
    level = Level(circle=(200, 720), rectangle=(1100, 710), diamonds=[(400, 500), (640, 90)])
    planner = Planner(level, control="circle", frames=600)

    def wander(state, moves):
        assert moves[1] == Move.NOTHING
        return moves[0], (Move.SLIDE_LEFT, Move.SLIDE_RIGHT)[state.frame // 60 % 2]

    assert drive(planner, Simulator(level), frames=900, meddle=wander)[0].taken == 1


def test_it_uses_a_lift_that_its_partner_offers():
    level = Level(circle=(200, 720), rectangle=(700, 710), diamonds=[(700, 170)])

    def lift_when_mounted(state, moves):
        is_mounted = abs(state.circle.x - state.rectangle.x) < 40 and abs(state.circle.vy) < 20 and state.circle.y < 690
        return moves[0], Move.TALLER if is_mounted else Move.NOTHING

    end, _ = drive(Planner(level, control="circle", frames=2000), Simulator(level), meddle=lift_when_mounted)
    assert end.diamonds == 1


@pytest.mark.parametrize("character", ["circle", "rectangle"])
@pytest.mark.parametrize("engine", ["exact", "pymunk"])
def test_a_sandbox_with_one_goal_after_another(character, engine):
    y = 720 if character == "circle" else 710
    level = Level(**{character: (200, y)})
    world, planner = make_engine(engine, level, endless=True), Planner(level, frames=600)
    state, _ = drive(planner, world, frames=20)
    for x in (800, 400):
        planner.goal = Reach((x, y))
        drive(planner, world, state, state.frame + 900)
        assert planner.goal.is_met(state)


def test_a_goal_of_some_diamonds_and_then_of_all():
    simulator, planner = Simulator(OPEN), Planner(OPEN, frames=600, goal=Collect([1]))
    state, _ = drive(planner, simulator, frames=900)
    assert state.taken == 0b10
    planner.goal = None
    assert drive(planner, simulator, state)[0].taken == 0b11


def test_diamonds_and_obstacles_change_in_mid_game():
    planner = Planner(OPEN, frames=600, goal=Collect([1]))
    state, _ = drive(planner, Simulator(OPEN), frames=60)
    changed = dataclasses.replace(OPEN, diamonds=[(1100, 500), (100, 400)], obstacles=[Obstacle(900, 640, 40, 120)])
    simulator = Simulator(changed)
    moved = simulator.start()
    simulator.place(moved, circle=state.circle, frame=state.frame)
    planner.update(changed)
    assert (planner.goal, planner.level) == (Collect([0]), changed)
    assert drive(planner, simulator, moved, 1500)[0].taken == 0b01


def test_an_update_keeps_a_plan_that_still_works():
    planner = Planner(OPEN, frames=3000, probation=0)
    drive(planner, Simulator(OPEN), frames=30)
    frames = planner.plan.frames
    planner.update(dataclasses.replace(OPEN, obstacles=[Obstacle(100, 60, 50, 20)]))
    assert planner.plan.complete and abs(planner.plan.frames - frames) < 5


def test_it_plans_in_the_background_until_it_is_closed():
    with Planner(gfcore.load("rectangle")[3]) as planner:
        patience = time.monotonic() + 60
        while not (planner.plan and planner.plan.complete) and time.monotonic() < patience:
            time.sleep(0.001)
        assert len(planner_threads()) == 1
    assert planner.plan.replay().complete and not planner_threads()
    with pytest.raises(ArgumentError, match="closed"):
        planner.act(Simulator(planner.level).sense(Simulator(planner.level).start()))


def test_a_forgotten_planner_stops_its_thread():
    Planner(OPEN)
    gc.collect()
    for thread in planner_threads():
        thread.join(60)
    assert not planner_threads()


@pytest.mark.parametrize("threads", [0, 1, 2])
def test_by_the_clock_while_another_thread_reads_the_plan(threads):
    plans, stop = [], threading.Event()
    with Planner(OPEN, threads=threads, deadline=0.001) as planner:
        reader = threading.Thread(
            target=lambda: [plans.append(planner.plan) for _ in iter(lambda: stop.wait(0.005), True)]
        )
        reader.start()
        end, _ = drive(planner, Simulator(OPEN), frames=12_000)
        stop.set()
        reader.join()
    assert end.diamonds == 2
    assert all(plan.replay() == plan for plan in plans[-20:] if plan)


def test_a_crowded_level_starts_before_its_graph_is_built():
    level = gfcore.generate("circle", seed=1, diamonds=30, obstacles=200)
    with Planner(level) as planner:
        assert drive(planner, Simulator(level), frames=12_000, until=lambda state: state.taken)[0].taken


@pytest.mark.parametrize("seed", range(3))
def test_any_readings_give_moves(seed):
    rng, level = random.Random(seed), gfcore.generate(("circle", "rectangle", "both")[seed], seed=seed)
    planner, sensors = Planner(level, frames=200, probation=0), Simulator(level).sense(Simulator(level).start())
    for _ in range(150):
        numbers = [rng.choice((0, rng.uniform(0, 1280), rng.uniform(-1e5, 1e5))) for _ in range(8)]
        circle, rectangle = (
            sensors.circle._make([*numbers[:4], rng.randint(40, 60)]),
            sensors.rectangle._make([*numbers[4:], rng.uniform(1, 500)]),
        )
        assert all(type(move) is Move for move in planner.act(gfcore.Sensors(circle, rectangle, rng.getrandbits(1))))


def test_bad_input_is_explained_and_does_no_harm():
    simulator, planner = Simulator(OPEN), Planner(OPEN, frames=600)
    sensors = simulator.sense(simulator.start())
    for call in (
        lambda: Planner(OPEN, deadline=-1),
        lambda: Planner(OPEN, control="rectangle"),
        lambda: Planner(OPEN, earlier=gfcore.Run(level=gfcore.load("circle")[1])),
        lambda: Planner("circle"),
        lambda: planner.act(None),
        lambda: planner.act(sensors, frame=1.5),
        lambda: planner.act(sensors._replace(taken=4)),
        lambda: planner.act(sensors._replace(circle=sensors.circle._replace(x=math.nan))),
        lambda: planner.update(Level(rectangle=(200, 710))),
        lambda: setattr(planner, "goal", Collect([5])),
    ):
        with pytest.raises(ArgumentError):
            call()
    assert drive(planner, simulator)[0].diamonds == 2
