import copy
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PIL import Image

from gfcore.core.errors import ArgumentError
from gfcore.drawing import FrameRenderer, draw, palette, save_animation, save_run
from gfcore.drawing.shapes import Label, Line
from gfcore.drawing.traces import as_rows, taking_frames
from gfcore.graphs import build_graph
from gfcore.levels import Level, Obstacle, load, loads
from gfcore.physics import Simulator
from gfcore.search import find_route

LEVEL = Level(
    circle=(200, 720),
    rectangle=(1000, 710),
    diamonds=[(640, 200), (380, 720)],
    obstacles=[Obstacle(96, 96, 96, 96), Obstacle(300, 96, 96, 96, "rectangle"), Obstacle(900, 96, 96, 96, "circle")],
)


@pytest.fixture(scope="module")
def rows():
    return Simulator(LEVEL).trace(circle="2" * 200, rectangle="7" * 200)


def shows(pixels, x, y, colour):
    return tuple(np.asarray(pixels)[int(y), int(x)]) == colour[:3]


def diamond_labels(picture, level):
    return {s.text: s.position for s in picture.shapes if isinstance(s, Label) and s.position in level.diamonds}


def test_everything_is_in_its_place_and_the_games_colour():
    image = draw(LEVEL).image()
    expected = {
        (96, 96): palette.INK,
        (191, 191): palette.INK,
        (192, 191): palette.SKY,
        (95, 96): palette.SKY,
        (350, 150): palette.OBSTACLES["rectangle"],
        (950, 150): palette.OBSTACLES["circle"],
        (200, 740): palette.YELLOW,
        (1000, 740): palette.GREEN,
        (650, 190): palette.PURPLE,
        (20, 400): palette.INK,
    }
    assert [point for point, colour in expected.items() if not shows(image, *point, colour)] == []


@pytest.mark.parametrize(("world", "number"), [("rectangle", 8), ("circle", 3), ("cooperative", 2)])
def test_a_route_numbers_its_diamonds_on_every_track(world, number, tmp_path):
    level = load(world)[number]
    graph = build_graph(level)
    route = find_route(graph)
    picture = draw(level, graph=graph, route=route, title="a <b> & \0c")
    assert route.diamonds
    assert diamond_labels(picture, level) == {str(n): level.diamonds[i] for n, i in enumerate(route.diamonds, 1)}
    picture.save(tmp_path / "route.SVG")
    assert "a <b> & c" in [element.text for element in ET.parse(tmp_path / "route.SVG").iter()]
    picture.save(tmp_path / "route.png", scale=0.1)
    with Image.open(tmp_path / "route.png") as image:
        assert image.size == (128, 80)


def test_a_jump_is_drawn_as_its_parabola():
    level = Level(circle=(200, 720), diamonds=[(640, 420)])
    shapes = draw(level, route=find_route(build_graph(level))).shapes
    (line,) = [shape for shape in shapes if isinstance(shape, Line) and shape.colour == palette.ROUTE]
    assert min(y for _, y in line.points) == pytest.approx(720 - 318, abs=12)


def test_a_run_numbers_what_it_took_and_leaves_the_rest_hollow(rows):
    picture = draw(LEVEL, rows=rows)
    assert diamond_labels(picture, LEVEL) == {"1": (380, 720)}
    assert shows(picture.image(0.5), 325, 95, palette.SKY)


def test_diamonds_past_the_float_mask_are_judged_by_nearness(rows):
    crowded = Level(circle=LEVEL.circle, rectangle=LEVEL.rectangle, diamonds=[(640, 200)] * 30 + [(380, 720)])
    exact = taking_frames(LEVEL, as_rows(rows))[1]
    assert taking_frames(crowded, as_rows(rows))[30] == pytest.approx(exact, abs=5)


def test_an_elevator_is_drawn():
    elevator = '<Elevator width="200" height="40" startX="400" startY="400" endX="400" endY="600"/>'
    level = loads(f"<Levels><Level1><OrangeElevators>{elevator}</OrangeElevators></Level1></Levels>")[1]
    assert shows(draw(level).image(0.25), 110, 105, palette.ORANGE)


def test_the_heat_map_is_hottest_under_the_most_weight():
    picture = draw(Level(), effort=[(400, 400, 10), (800, 400, 1), (-50, 9999, 1)])
    green = np.asarray(picture.image(0.25))[100, :, 1]
    assert green[100] < green[200] < green[150] == palette.SKY[1]
    assert "data:image/png" in picture.svg()


def test_a_frame_equals_the_whole_picture(rows):
    renderer = FrameRenderer(LEVEL)
    renderer.render(rows[-1])
    start = copy.deepcopy(renderer).render(Simulator(LEVEL).start().row())
    assert np.mean(start != np.asarray(draw(LEVEL).image(0.5))) < 1e-4


def test_frames_follow_the_row_and_share_no_memory(rows):
    renderer = FrameRenderer(LEVEL, scale=1)
    first, last = renderer.render(rows[0]), renderer.render(rows[-1])
    assert shows(first, 390, 710, palette.PURPLE) and shows(last, 390, 710, palette.SKY)
    assert shows(first, 1000, 600, palette.SKY) and shows(last, 1000, 600, palette.GREEN)
    assert shows(renderer.render(rows[0], taken=1), 650, 190, palette.SKY)


def test_an_animation_keeps_the_games_pace(rows, tmp_path):
    save_animation(LEVEL, rows, tmp_path / "run.gif", speed=2, scale=0.2)
    with Image.open(tmp_path / "run.gif") as gif:
        milliseconds = 0
        for index in range(gif.n_frames):
            gif.seek(index)
            milliseconds += gif.info["duration"]
    assert milliseconds == pytest.approx(1000 + 1500, abs=40)


@pytest.mark.parametrize("name", ["one.gif", "one.svg"])
def test_a_run_of_one_frame_can_be_saved(name, rows, tmp_path):
    save_run(LEVEL, rows[:1], tmp_path / name)
    assert (tmp_path / name).read_bytes()[:4] in (b"GIF8", b"<svg")


@pytest.mark.parametrize(
    "call",
    [
        lambda: draw(load("circle")),
        lambda: draw(LEVEL, graph=3),
        lambda: draw(LEVEL, route=[0, 1]),
        lambda: draw(LEVEL, rows=np.zeros((4, 19))),
        lambda: draw(LEVEL, rows=np.full((4, 16), np.nan)),
        lambda: draw(LEVEL, effort=[(1, 2, -1)]),
        lambda: draw(LEVEL, effort="hot"),
        lambda: draw(LEVEL).image(0),
        lambda: draw(LEVEL).save("level.jpg"),
        lambda: FrameRenderer(LEVEL, 0.1).render([0] * 15),
        lambda: save_animation(LEVEL, np.zeros((0, 16)), "run.gif"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(ArgumentError):
        call()
