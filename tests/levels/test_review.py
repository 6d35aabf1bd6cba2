"""What a level file holds that is ignored, or that the game reads otherwise, is named."""

import dataclasses
import pickle

import pytest

from gfcore.core.errors import GfcoreWarning, LevelError, UnsupportedLevelError
from gfcore.levels import Elevator, Level, dumps, level_from_dict, level_to_dict, load_level, loads

pytestmark = pytest.mark.filterwarnings("error")

BOX = '<Obstacle X="500" Y="600" width="48" height="160"/>'
LIFT = Elevator(50, 60.5, 91, 30, 50, 700, "down", "circle", diamonds_needed=1)


def world(*levels):
    return f"<Levels>{''.join(f'<Level{n}>{level}</Level{n}>' for n, level in enumerate(levels, 1))}</Levels>"


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (world(f"<BlackObstacle>{BOX}</BlackObstacle>"), "<BlackObstacle> is ignored; should it be <BlackObstacles>"),
        (world(BOX), "<Obstacle> is ignored in <Level1>: it belongs in <BlackObstacles>"),
        (world('<Collectibles><Collectable X="1" Y="1"/></Collectibles>'), "should it be <Collectible>"),
        (
            world(f'<BlackObstacles>{BOX[:-2]} centred="true"/></BlackObstacles>'),
            "should it be centered",
        ),
        ("<Levels><Levle2/></Levels>", "<Levle2> is ignored; should it be <Level2>"),
        (world('<BallStartingPosition X="1" Y="1"/><BallStartingPosition X="2" Y="1"/>'), "the first counts"),
    ],
)
def test_what_is_ignored_is_named(text, remark):
    with pytest.warns(GfcoreWarning, match=remark):
        loads(text)


@pytest.mark.parametrize(
    ("level", "remark"),
    [
        (f"<blackObstacles>{BOX}</blackObstacles>", "game does not read <blackObstacles>"),
        ('<TimeLimit value="30.0"/>', "game does not read value='30.0'"),
        ('<BallStartingPosition X="88,5" Y="9"/>', "game does not read X='88,5'"),
        ('<BallStartingPosition x="88" Y="9"/>', "game does not read x as X"),
    ],
)
def test_where_the_game_differs_is_named_and_saving_mends_it(level, remark):
    with pytest.warns(GfcoreWarning, match=f"level 1: the {remark}"):
        read = loads(world(level))
    assert loads(dumps(read)) == read != {1: Level()}


def test_saving_mends_or_refuses_what_the_games_loader_would_throw_on():
    tip = '<Tips><Tip message="" tip="" X="1" Y="1" radius="50.0"/></Tips>'
    lift = '<GreenElevators><Elevator width="9" height="9" startX="5" startY="6"/></GreenElevators>'
    with pytest.warns(GfcoreWarning) as caught:
        text = dumps(loads(world(f"<Description><Line/></Description>{tip}{lift}")))
    assert all(part in text for part in ('<Line value=""', 'radius="50"', 'endX="5"', "collNeeded=", "direction="))
    assert all(name in str([str(each.message) for each in caught]) for name in ("<Line> 1", "radius", "endX"))
    with pytest.raises(LevelError, match=r"level 1: <Tip> 1 .*radius must be a number"):
        dumps(loads(world(tip.replace("50.0", "big"))))


def test_a_bad_level_can_be_left_out_and_is_not_lost(tmp_path):
    text = world('<TimeLimit value="5"/>', f"<BlackObstacles>{BOX.replace('48', '0')}</BlackObstacles>")
    with pytest.raises(LevelError, match="level 2"):
        loads(text)
    with pytest.warns(GfcoreWarning, match="level 2: .*left out"):
        lenient = loads(text, strict=False)
    assert (list(lenient), list(lenient.faults)) == ([1], [2])
    (tmp_path / "w.xml").write_text(dumps(lenient))
    assert load_level(tmp_path / "w.xml", 1).time_limit == 5
    with pytest.raises(LevelError, match=r"level 2: .*width"):
        load_level(tmp_path / "w.xml", 2)


@pytest.mark.parametrize("flood", ["<a/>", "<Tips/>", "<!---->", "<Level1/>"])
@pytest.mark.parametrize("frame", ["<Levels>{}</Levels>", "<Levels><Level1>{}</Level1></Levels>"])
def test_a_flood_of_elements_meets_a_stated_limit(frame, flood):
    with pytest.raises(LevelError, match="limit of"):
        loads(frame.format(flood * 70_000))


def test_elevators_survive_every_form():
    level = Level(circle=(99, 99), elevators=[LIFT, dataclasses.replace(LIFT, blocks="rectangle", direction=None)])
    assert (level.moving_parts, level.elevators[1]) == (("GreenElevators", "OrangeElevators"), LIFT)
    assert LIFT.center == (95.5, 75.5)
    assert loads(dumps(level))[1] == level_from_dict(level_to_dict(level)) == pickle.loads(pickle.dumps(level)) == level
    level.require_playable()
    with pytest.raises(UnsupportedLevelError):
        level.require_static()


def test_elevators_and_their_names_stay_in_step():
    level = dataclasses.replace(loads(world(""))[1], elevators=[LIFT])
    assert level.moving_parts == ("OrangeElevators",)
    assert dataclasses.replace(level, elevators=()) == dataclasses.replace(level, moving_parts=()) == Level()


def test_an_unknown_key_may_be_ignored_but_a_misspelt_one_never():
    with pytest.warns(GfcoreWarning, match="author"):
        assert level_from_dict({"author": "x", "time_limit": 3}, strict=False) == Level(time_limit=3)
    with pytest.raises(LevelError, match="should it be 'obstacles'"):
        level_from_dict({"obstacle": []}, strict=False)
