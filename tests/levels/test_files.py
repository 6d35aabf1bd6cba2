import dataclasses
import pickle
import xml.etree.ElementTree as ET

import pytest

from gfcore.core.errors import ArgumentError, FileError, LevelError, UnsupportedLevelError
from gfcore.levels import Level, Obstacle, dumps, load, loads, save
from gfcore.levels.reading import MAX_FILE_BYTES
from tests.shared import SHARED, needs_shared

pytestmark = pytest.mark.filterwarnings("ignore::gfcore.core.errors.GfcoreWarning")  # test_review.py checks those

CLEAN = """<?xml version="1.0" encoding="utf-8"?>
<Levels worldName="Été">
  <!-- before -->
  <Level1 author="someone">
    <Description><Line value="Café" /><Line value="two &amp; three" /></Description>
    <Tips><Tip message="" tip="Jump" X="600" Y="200" radius="600" /></Tips>
    <BallStartingPosition X="88.5" Y="96" />
    <SquareStartingPosition X="-5000" Y="-5000" />
    <Collectibles><Collectible X="300" Y="700" worth="2" /><Collectible X="1176" Y="700" /></Collectibles>
    <YellowObstacles><Obstacle width="31" height="21" X="500" Y="400" centered="true" /></YellowObstacles>
    <GreenObstacles><Obstacle width="40" height="20" X="700" Y="400" centered="false" /></GreenObstacles>
    <BlackObstacles><!-- inside --><Obstacle width="96" height="32" X="40" Y="200" centered="false" /></BlackObstacles>
    <GreenElevators />
    <TimeLimit value="30" />
    <TimeLimit value="60" />
    <HighScores><HighScore name="A&amp;B" value="33" /></HighScores>
    <Weather kind="rain">heavy</Weather>
  </Level1>
  <Music track="2" />
  <Level3>
    <BallStartingPosition X="-1000" Y="-1000" />
    <SquareStartingPosition X="100" Y="100" />
    <OrangeElevators>
      <Elevator width="90" height="30" startX="50" startY="60" endX="50" endY="700"
                collNeeded="1" repeatMov="true" direction="Vertical-Down" />
    </OrangeElevators>
    <SpecialPlatform />
  </Level3>
</Levels>
"""
FIRST = Level(
    circle=(88.5, 96),
    rectangle=(-5000, -5000),
    diamonds=[(300, 700), (1176, 700)],
    obstacles=[
        Obstacle(40, 200, 96, 32),
        Obstacle(700, 400, 40, 20, "rectangle"),
        Obstacle(500, 400, 31, 21, "circle", centered=True),
    ],
    time_limit=30,
)


def canonical(text):
    return ET.canonicalize(text, with_comments=True, strip_text=True)


def one_level(content):
    return f"<Levels><Level2>{content}</Level2></Levels>"


def box(**changes):
    attributes = {"X": 1, "Y": 1, "width": 9, "height": 9, **changes}
    text = " ".join(f'{name}="{value}"' for name, value in attributes.items() if value is not None)
    return f"<BlackObstacles><Obstacle {text}/></BlackObstacles>"


def test_reads_every_part_of_a_level():
    world = loads(CLEAN)
    assert list(world) == [1, 3]
    assert world[1] == FIRST
    assert world[1].description == "Café\ntwo & three"
    assert (world[1].track, world[3].track, world[3].time_limit) == ("circle", "rectangle", None)


SAVED_BY_PEOPLE = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a bom": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "declared utf-16, saved as utf-8": CLEAN.replace("utf-8", "utf-16").encode(),
    "windows-1252": CLEAN.encode("cp1252"),
    "declared mac-roman": CLEAN.replace("utf-8", "macintosh").encode("mac-roman"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "blank lines first": f"\n  {CLEAN}".encode(),
    "letter case": CLEAN.replace("Collectible", "COLLECTIBLE")
    .replace(" X=", " x=")
    .replace("Level1", "level1")
    .encode(),
    "truth": CLEAN.replace("true", " True ").replace("false", "FALSE").encode(),
    "spaces": CLEAN.replace('"96"', '" 96\N{NO-BREAK SPACE}"').encode(),
    "decimal comma": CLEAN.replace("88.5", "88,5").encode(),
    "whole decimals": CLEAN.replace('"96"', '"96.0"').encode(),
}


@pytest.mark.parametrize("how", SAVED_BY_PEOPLE)
def test_a_file_as_people_save_it_reads_and_writes_like_a_clean_one(how, tmp_path):
    path = tmp_path / "níveis à mão" / "World.XML"
    path.parent.mkdir()
    path.write_bytes(SAVED_BY_PEOPLE[how])
    assert load(path)[1] == FIRST
    assert dumps(load(path)) == dumps(loads(CLEAN))


def test_saving_loses_nothing(tmp_path):
    save(pickle.loads(pickle.dumps(loads(CLEAN))), tmp_path / "copy.xml")
    assert canonical((tmp_path / "copy.xml").read_text("utf-8")) == canonical(CLEAN)


def test_saving_a_changed_level_keeps_the_rest():
    changes = {"diamonds": [(5, 6.25), (300, 700)], "time_limit": None, "obstacles": [], "circle": (9, 9)}
    changed = dataclasses.replace(loads(CLEAN)[1], description="new", **changes)
    text = dumps({7: changed})
    assert loads(text) == {7: changed}
    assert loads(text)[7].description == "new"
    for kept in ('worth="2"', "<HighScore ", "<Tip ", ">heavy<", 'author="someone"'):
        assert kept in text


def test_moving_parts_are_named_and_spare_the_other_levels():
    world = loads(CLEAN, name="w.xml")
    world[1].require_static()
    with pytest.raises(UnsupportedLevelError, match=r"w\.xml: level 3: .*OrangeElevators, SpecialPlatform"):
        world[3].require_static()
    assert loads(dumps(dataclasses.replace(world[3], moving_parts=())))[1].moving_parts == ()


@pytest.mark.parametrize("level", [Level(moving_parts=["GreenElevators"]), Level(description="\0")])
def test_a_level_that_xml_cannot_hold_leaves_the_file_alone(level, tmp_path):
    (tmp_path / "w.xml").write_text("precious")
    with pytest.raises(LevelError, match="level 1"):
        save(level, tmp_path / "w.xml")
    assert (tmp_path / "w.xml").read_text() == "precious"


REFUSED = {
    "the file is empty": " \n",
    "line 2, column .*mismatched tag": "<?xml version='1.0'?><Levels>\n</Level>",
    "<html>, not <Levels>": "<html/>",
    "DTD": '<!DOCTYPE Levels [<!ENTITY a "b">]><Levels>&a;</Levels>',
    "nested": "<Levels>" + "<a>" * 5000,
    "<Level> has no level number": "<Levels><Level/></Levels>",
    "level 1: <Level01> appears twice": "<Levels><Level1/><Level01/></Levels>",
    "level 2: <BlackObstacles> <Obstacle> 1: X must be a number, not 'NaN'": one_level(box(X="NaN")),
    "<Obstacle> 1: Y must be a finite number from -10000 to 10000": one_level(box(Y="1e9")),
    "<Obstacle> 1: Y='1e999' is too large": one_level(box(Y="1e999")),
    "<Obstacle> 1: X='1,176' is ambiguous": one_level(box(X="1,176")),
    "<Obstacle> 1: width must be .* not 0": one_level(box(width=0)),
    "<Obstacle> 1: height must be .* not -4": one_level(box(height=-4)),
    "<Obstacle> 1: height must be a whole number, not 4.5": one_level(box(height=4.5)),
    "<Obstacle> 1: width is missing": one_level(box(width=None)),
    "<Obstacle> 1: centered must be true or false": one_level(box(centered="maybe")),
    "<Obstacle> has one attribute twice": one_level(box(x=2)),
    "level 2: <TimeLimit>: .* not 0": one_level('<TimeLimit value="0"/>'),
    "level 2: <BallStartingPosition>: Y is missing": one_level('<BallStartingPosition X="1"/>'),
    "level 2: .*513 obstacles": one_level(box() * 513),
    "level 2: .*65 diamonds": one_level('<Collectibles><Collectible X="1" Y="1"/></Collectibles>' * 65),
    "<Level2>: <Obstacle> appears over 10000 times": one_level(box() * 100_000),
    "16 MB": "<Levels/>".ljust(MAX_FILE_BYTES + 1),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_by_name_and_place(message, tmp_path):
    (tmp_path / "bad.xml").write_text(REFUSED[message])
    with pytest.raises(LevelError, match=f"bad.xml: .*{message}"):
        load(tmp_path / "bad.xml")


def test_the_limits_themselves_are_allowed():
    full = Level(circle=(99, 99), diamonds=[(1, 1)] * 64, obstacles=[Obstacle(1, 1, 1, 1)] * 512)
    assert loads(dumps(full))[1] == full


def test_a_world_is_a_mapping_that_names_what_it_has():
    world = loads(CLEAN, name="w.xml")
    assert 2 not in world
    assert world.get(2) is None
    with pytest.raises(LevelError, match=r"^w.xml: there is no level 2; it has levels 1, 3$"):
        world[2]


def test_a_file_comes_before_a_bundled_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rectangle").mkdir()
    save(FIRST, "circle")
    assert load("circle") == {1: FIRST}
    assert load("rectangle")[1].track == "rectangle"


@pytest.mark.parametrize("source", ["no-such-world", ".", "x" * 5000, None, 3])
def test_what_cannot_be_read_is_refused(source):
    with pytest.raises((FileError, ArgumentError)):
        load(source)


@needs_shared
def test_every_official_file_survives_a_round_trip():
    def names(text):
        return [(element.tag, sorted(element.attrib)) for element in ET.fromstring(text).iter()]

    paths = sorted((SHARED / "levels").rglob("*.xml"))
    assert paths
    for path in paths:
        text = dumps(load(path))
        assert loads(text) == load(path)
        assert names(text) == names(path.read_bytes())
