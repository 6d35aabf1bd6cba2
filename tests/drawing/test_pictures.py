import copy
import xml.etree.ElementTree as ET
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from gfcore.core.errors import ArgumentError
from gfcore.drawing import FrameRenderer, draw, palette, save_animation, save_run
from gfcore.drawing.shapes import Label, Line
from gfcore.drawing.traces import as_rows, taking_frames
from gfcore.graphs import Graph, Grid, build_graph
from gfcore.levels import Elevator, Level, Obstacle, load
from gfcore.physics import Run, Simulator
from gfcore.search import find_route

ORDINALS = ["1st", "2nd", "3rd", *(f"{turn}th" for turn in range(4, 10))]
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


def turns(picture):
    """The tag that follows each diamond's index."""
    texts = [shape.text for shape in picture.shapes if isinstance(shape, Label)]
    return {int(index): text for index, text in pairwise(texts) if text in ORDINALS}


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
    assert diamond_labels(picture, level) == {str(index): center for index, center in enumerate(level.diamonds)}
    assert turns(picture) == {index: ORDINALS[turn] for turn, index in enumerate(route.diamonds)}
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


def test_a_run_labels_every_diamond_leaves_missed_ones_hollow_and_shows_the_final_pose(rows):
    picture = draw(LEVEL, rows=rows)
    assert diamond_labels(picture, LEVEL) == {"0": (640, 200), "1": (380, 720)}
    assert shows(picture.image(0.5), 500, 295, palette.FINAL_BODIES["rectangle"])
    assert shows(picture.image(0.5), 328, 94, palette.SKY)


def test_diamonds_past_the_float_mask_are_judged_by_nearness(rows):
    crowded = Level(circle=LEVEL.circle, rectangle=LEVEL.rectangle, diamonds=[(640, 200)] * 30 + [(380, 720)])
    exact = taking_frames(LEVEL, as_rows(rows))[1]
    assert taking_frames(crowded, as_rows(rows))[30] == pytest.approx(exact, abs=5)
    assert list(taking_frames(crowded, as_rows(rows), Run(level=crowded, taken=1 << 29))) == [1, 29]


def test_an_elevator_is_drawn():
    level = Level(elevators=[Elevator(400, 400, 200, 40, 400, 600, None, "circle")])
    assert shows(draw(level).image(0.25), 110, 105, palette.ORANGE)


def test_elevators_move_in_pictures_and_animations_of_a_run(tmp_path):
    level = Level(
        circle=(200, 720), diamonds=[(900, 100)], elevators=[Elevator(400, 600, 200, 40, 400, 100, "up", "circle")]
    )
    run = Run.simulate(level, "0" * 200)
    y = run.elevator_trace()[-1, 0, 1]
    save_animation(level, run, tmp_path / "run.gif", speed=20, scale=0.25)
    with Image.open(tmp_path / "run.gif") as gif:
        assert shows(gif.convert("RGB"), 110, 155, palette.ORANGE)
        gif.seek(gif.n_frames - 1)
        for image in (gif.convert("RGB"), draw(level, rows=run).image(0.25)):
            assert shows(image, 110, y / 4, palette.ORANGE) and not shows(image, 110, 155, palette.ORANGE)


def test_the_heat_map_is_hottest_under_the_most_weight():
    picture = draw(Level(), effort=[(400, 400, 10), (800, 400, 1), (-50, 9999, 1)])
    green = np.asarray(picture.image(0.25))[100, :, 1]
    assert green[100] < green[200] < green[150] == palette.SKY[1]
    assert "data:image/png" in picture.svg()
    assert [shape.text for shape in picture.shapes if isinstance(shape, Label)][1:] == ["0.45", "1.5", "4", "10"]


def test_accents_are_drawn_or_dropped_but_never_boxes(monkeypatch):
    def ceiling(title):
        return draw(Level(), title=title).image(0.5).crop((0, 0, 200, 20)).tobytes()

    assert ceiling("Cooperação") != ceiling("Cooperaãço")  # two boxes would look alike
    monkeypatch.setattr("gfcore.drawing.fonts._system_font", lambda size: None)
    assert ceiling("Cooperação") == ceiling("Cooperacao")


def test_a_graph_with_no_level_is_scaled_to_fit():
    graph = Graph.from_arrays([0, 1], [1, 2], positions=[(-0.2, 0), (0, 0.01), (0.2, 0)], diamond_nodes=[2, 1])
    picture = draw(graph, route=find_route(graph), effort=[(0, 0.01, 5)])
    places = {shape.text: shape.position for shape in picture.shapes if isinstance(shape, Label)}
    assert places["1"] == pytest.approx((640, 414)) and turns(picture) == {1: "1st", 0: "2nd"}
    assert shows(picture.image(0.5), 40, 193, palette.YELLOW)


def test_a_grid_shows_its_cells_and_a_path_or_route():
    grid = Grid.from_array([[0, 1, 0], [0, 0, 0]])  # its cells are drawn 360 px wide, from (100, 40)
    image = draw(grid, route=grid.find_path((0, 0), (2, 0))).image(0.25)
    assert shows(image, 160, 55, palette.INK) and shows(image, 70, 55, palette.YELLOW)
    assert shows(image, 240, 30, palette.SKY) and not shows(image, 140, 144, palette.SKY)
    picture = draw(grid, route=find_route(grid.to_graph(start=(0, 0), diamonds=[(2, 0)])))
    assert [shape.position for shape in picture.shapes if isinstance(shape, Label) and shape.text == "0"] == [
        (1000, 220)
    ]


def test_cells_are_shaded_by_their_cost():
    image = draw(Graph.from_grid([[1, np.inf, 9], [1, 1, 1]])).image(0.25)
    assert (
        shows(image, 160, 55, palette.INK)
        and shows(image, 250, 55, palette.GRAPH)
        and shows(image, 160, 145, palette.SKY)
    )


def test_a_graph_with_no_positions_is_laid_out_in_a_ring():
    picture = draw(Graph.from_arrays([0, 1, 2], [1, 2, 3], edge_diamonds=[0, 1, 0]))
    lines = [shape.points for shape in picture.shapes if isinstance(shape, Line)]
    assert np.allclose(lines, [[(640, 80), (960, 400)], [(960, 400), (640, 720)], [(640, 720), (320, 400)]])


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


@pytest.mark.parametrize("speed", [0.7, 1.1, 2])
def test_an_animation_keeps_the_games_pace(rows, speed, tmp_path):
    save_animation(LEVEL, rows, tmp_path / "run.gif", speed=speed, scale=0.1)
    with Image.open(tmp_path / "run.gif") as gif:
        milliseconds = 0
        for index in range(gif.n_frames):
            gif.seek(index)
            milliseconds += gif.info["duration"]
    assert milliseconds == pytest.approx(1990 / speed + 1500, abs=5)


@pytest.mark.parametrize("name", ["one.gif", "one.svg"])
def test_a_run_of_one_frame_can_be_saved(name, rows, tmp_path):
    save_run(LEVEL, rows[:1], tmp_path / name)
    assert (tmp_path / name).read_bytes()[:4] in (b"GIF8", b"<svg")


@pytest.mark.parametrize(
    "call",
    [
        lambda: draw(load("circle")),
        lambda: draw(LEVEL, graph=3),
        lambda: draw(LEVEL, rows=Run(level=load("circle")[1])),
        lambda: draw(Graph.from_arrays([0], [1]), rows=np.zeros((4, 16))),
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
