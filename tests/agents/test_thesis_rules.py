"""Each of the thirteen rules, where it applies and where it must not."""

import random

import pytest

from gfcore.agents.thesis import legs, rules
from gfcore.agents.thesis.body import FLAT, SQUARE, TALL
from gfcore.agents.thesis.morphing import JAM_MORPHS, MorphTracker
from gfcore.agents.thesis.situation import Situation
from gfcore.agents.thesis.terrain import Gap, Terrain
from gfcore.levels import Level, Obstacle
from gfcore.physics import CircleReading, Move, RectangleReading, Sensors

# An upper floor with a gap and a ledge, a lower one with a gap below the first, and on the ground a step and a roof.
BOXES = [(40, 250, 360, 32), (480, 250, 320, 32), (40, 520, 360, 32), (480, 520, 120, 32), (1000, 712, 240, 48)]
ROOF = Obstacle(40, 660, 200, 32)
TERRAIN = Terrain(Level(rectangle=(100, 100), obstacles=[*(Obstacle(*box) for box in BOXES), ROOF]))
UPPER, LOWER, STEP, GROUND = (TERRAIN.stretch_below(*at) for at in [(99, 0), (99, 300), (1100, 0), (700, 600)])

DROP = legs.drop(UPPER, Gap(400, 480), LOWER)
LEAP = legs.leap(TERRAIN, UPPER, GROUND, 1, SQUARE)
TIP = legs.tip(TERRAIN, GROUND, STEP, 1)
TAKE = legs.take(TERRAIN, GROUND, 1, (700, 580), 700)


def situation(leg, x, bottom=None, height=SQUARE, vx=0, vy=0, **facts):
    now = Situation(TERRAIN, leg, random.Random(0))
    y = (bottom or leg.stretch.ground) - height / 2
    now.sense(Sensors(CircleReading(0, 0, 0, 0, 40), RectangleReading(x, y, vx, vy, height)))
    vars(now).update(facts)
    return now


def test_there_are_thirteen_numbered_rules():
    assert sorted(int(rule.__doc__.split()[1].rstrip(":")) for rule in rules.RULES) == list(range(1, 14))


def test_rule_1_backs_out_of_a_gap_for_a_while():
    now = situation(DROP, 390, height=FLAT, still_frames=40)
    assert rules.back_out_of_gap(now) is Move.SLIDE_LEFT
    now.still_frames = 0
    assert rules.back_out_of_gap(now) is Move.SLIDE_LEFT
    assert rules.back_out_of_gap(situation(DROP, 390, height=FLAT)) is None
    assert rules.back_out_of_gap(situation(DROP, 150, still_frames=40)) is None


def test_rule_2_shakes_only_at_a_slant_and_then_stops():
    now = situation(TAKE, 600, bottom=745, still_frames=60)
    assert rules.shake_loose(now) is not None
    now.still_frames = 0
    moves = [rules.shake_loose(now) for _ in range(100)]
    assert len({Move.SLIDE_LEFT, Move.SLIDE_RIGHT} & set(moves)) == 1 and moves[-1] is None
    assert rules.shake_loose(situation(TAKE, 600, still_frames=60)) is None


def test_rule_3_grows_pushes_and_rights_itself():
    assert rules.tip_over(situation(TIP, 940, launched=True)) is Move.TALLER
    assert rules.tip_over(situation(TIP, 972, height=TALL, launched=True, wanted_speed=600)) is Move.SLIDE_RIGHT
    assert rules.tip_over(situation(TIP, 1060, bottom=712 - 26 + 96, height=TALL)) is Move.FLATTER
    assert rules.tip_over(situation(TIP, 800, height=TALL)) is None


def test_rule_4_lowers_to_the_square():
    assert rules.lower_to_square(situation(TAKE, 600, height=130)) is Move.FLATTER
    assert rules.lower_to_square(situation(TAKE, 600, height=103)) is None


def test_rule_5_raises_to_the_square_where_there_is_room():
    assert rules.raise_to_square(situation(TAKE, 600, height=66)) is Move.TALLER
    assert rules.raise_to_square(situation(TAKE, 150, height=66)) is None


def test_rule_6_flattens_all_the_way():
    moves = [rules.flatten(situation(TAKE, 600, height=height, wanted_height=FLAT)) for height in (100, 52.9, 52)]
    assert moves == [Move.FLATTER, Move.TALLER, None]
    assert rules.flatten(situation(TAKE, 600)) is None


def test_rule_7_grows_until_narrow_enough():
    assert rules.stand_tall(situation(DROP, 440, wanted_height=DROP.height)) is Move.TALLER
    assert rules.stand_tall(situation(DROP, 440, height=DROP.height, wanted_height=DROP.height)) is None


@pytest.mark.parametrize(
    ("rule", "side", "move"), [(rules.drive_right, 1, Move.SLIDE_RIGHT), (rules.drive_left, -1, Move.SLIDE_LEFT)]
)
def test_rules_8_and_9_speed_up_and_brake(rule, side, move):
    assert rule(situation(TAKE, 600, wanted_speed=100 * side)) is move
    assert rule(situation(TAKE, 600, vx=-200 * side, wanted_speed=-100 * side)) is move
    assert rule(situation(TAKE, 600, vx=100 * side, wanted_speed=100 * side)) is None


def test_rule_10_reaches_as_high_as_the_diamond():
    assert rules.reach_up(situation(TAKE, 700, wanted_height=TAKE.height)) is Move.TALLER
    assert rules.reach_up(situation(TAKE, 700, height=170, wanted_height=TAKE.height)) is None
    assert rules.reach_up(situation(TAKE, 400)) is None


def test_rule_11_flattens_once_clear_of_the_first_gap():
    falling = {"height": 140, "vy": 200, "launched": True}
    assert rules.flatten_above_second_gap(situation(DROP, 440, bottom=440, **falling)) is Move.FLATTER
    assert rules.flatten_above_second_gap(situation(DROP, 440, bottom=330, **falling)) is None
    assert rules.flatten_above_second_gap(situation(DROP, 200, bottom=440, **falling)) is None


def test_rule_12_keeps_going_until_the_tail_is_off():
    assert rules.creep_off_ledge(situation(LEAP, 810, launched=True, wanted_speed=-100)) is Move.SLIDE_RIGHT
    assert rules.creep_off_ledge(situation(LEAP, 810, vx=90, launched=True, wanted_speed=-100)) is Move.NOTHING
    assert rules.creep_off_ledge(situation(LEAP, 860, launched=True)) is None


def test_rule_13_morphs_often_on_an_edge_seldom_in_the_air_and_never_at_rest():
    def after(frames, now):
        now.morphs.frames_since_morph = frames
        return rules.keep_level(now)

    assert after(2, situation(LEAP, 820, launched=True)) is Move.TALLER
    assert after(2, situation(LEAP, 900, bottom=450, launched=True)) is None
    assert after(10, situation(LEAP, 900, bottom=450, height=103, launched=True)) is Move.FLATTER
    assert after(99, situation(TAKE, 600, resting_frames=9)) is None


def test_the_height_allows_for_morphs_that_the_sensors_do_not_show_yet():
    morphs = MorphTracker()
    heights = []
    for sensed in (100, 100, 100, 97):
        heights.append(morphs.height(sensed))
        morphs.record(Move.FLATTER, heights[-1])
    assert heights == [100, 97, 94, 91]


def test_morphs_without_effect_are_given_up():
    morphs = MorphTracker()
    for _ in range(JAM_MORPHS + 1):
        assert not morphs.jammed
        morphs.record(Move.TALLER, morphs.height(100))
    assert morphs.jammed
