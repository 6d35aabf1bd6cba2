"""The viewer's page, and what it does in a real browser. The latter needs Playwright and Chromium."""

import io
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from gfcore.cli import run as run_command
from gfcore.core.errors import ArgumentError
from gfcore.drawing import palette, view
from gfcore.graphs import build_graph
from gfcore.levels import Elevator, Level, load
from gfcore.physics import Run, Simulator
from gfcore.search import find_route

HOSTILE = '</script><img src=x onerror="document.title=1"> $title & Cooperação'
LEVEL = Level(circle=(200, 720), rectangle=(1000, 710), diamonds=[(640, 200), (380, 720)], description=HOSTILE)
RUN = Run.simulate(LEVEL, "2" * 200, "7" * 200)
JUMP = Run.simulate(LEVEL, "0" * 9 + "3" + "0" * 90)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens HTML from a file, and afterwards checks that it raised nothing and fetched nothing."""
    tab, complaints, file = browser.new_page(viewport={"width": 1280, "height": 1000}), [], tmp_path / "page.html"
    tab.on("pageerror", complaints.append)
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("request", lambda request: request.url in (file.as_uri(),) or complaints.append(request.url))

    def open_html(html):
        file.write_text(html, "utf-8")
        tab.goto(file.as_uri())
        frame = tab.frames[-1]
        frame.wait_for_selector("body[data-ready]")
        return tab if len(tab.frames) == 1 else frame

    yield open_html
    tab.close()
    assert complaints == []


def readout(tab):
    return [row.locator("td").all_text_contents() for row in tab.locator("#readout tr").all()[1:]]


def colour_at(tab, x, y):
    return Image.open(io.BytesIO(tab.locator("#stage").screenshot())).getpixel((int(x), int(y)))[:3]


def test_stepping_and_scrubbing_show_the_runs_own_frames(show):
    tab, rows = show(view(RUN).html), RUN.trace()
    tab.fill("#scrub", "188")
    tab.click("#forward")
    tab.keyboard.press("Shift+ArrowRight")
    tab.keyboard.press("ArrowLeft")
    assert tab.text_content("#clock") == "frame 198, 1.98 s"
    circle, rectangle = readout(tab)
    assert (circle[1:4], rectangle[2:4]) == (["1", "circle", "roll right"], ["rectangle", "taller"])
    assert np.array(circle[4:8] + rectangle[4:], float) == pytest.approx(
        rows[197, [1, 2, 3, 4, 8, 9, 10, 11, 15]], abs=0.1
    )
    assert colour_at(tab, 1000, 600) == palette.GREEN[:3]
    assert tab.locator("#diamonds .taken").all_text_contents()[0].strip() == "1"
    tab.keyboard.press("Home")
    assert (colour_at(tab, 1000, 600), tab.locator(".taken").count()) == (palette.SKY[:3], 0)
    tab.get_by_label("paths").check()
    assert colour_at(tab, 300, 720) != palette.SKY[:3]


def test_it_plays_to_the_end_and_pauses(show):
    tab = show(view(RUN).html)
    tab.select_option("#speed", "10")
    tab.click("#play")
    tab.wait_for_selector("#clock:has-text('frame 200,')")
    tab.select_option("#speed", "0.1")
    tab.click("#play")
    tab.wait_for_selector("#clock:text-matches('frame [1-9]\\\\d?,')")
    tab.keyboard.press("Space")
    paused = tab.text_content("#clock")
    tab.wait_for_timeout(250)
    assert (tab.text_content("#clock"), tab.get_attribute("#play", "aria-pressed")) == (paused, "false")


def test_other_runs_are_ghosts_and_text_stays_text(show):
    tab = show(view({HOSTILE: RUN, "jump": JUMP}, title=HOSTILE).html)
    assert (tab.title(), tab.text_content("#description"), readout(tab)[0][0]) == (HOSTILE,) * 3
    assert tab.locator("img").count() == 0
    tab.keyboard.press("End")
    x, y = JUMP.trace()[-1, 1:3] + (25, 20)
    assert colour_at(tab, x, y) not in (palette.SKY[:3], palette.YELLOW[:3])
    tab.get_by_label("jump").check()
    assert (colour_at(tab, x, y), readout(tab)[2][3]) == (palette.YELLOW[:3], "ended")


def test_layers_switch_and_a_search_steps_inside_a_notebooks_frame(show):
    level = load("rectangle")[8]
    route = find_route(build_graph(level), "subgoal", trace=True)
    frame = show(view(Run.simulate(level, rectangle="6" * 50), route=route)._repr_html_())
    for layer in ("graph", "route", "effort"):
        group = frame.locator(f"[data-layer={layer}]").first
        assert not group.is_visible()
        frame.get_by_label(layer).check()
        assert group.is_visible()
    frame.get_by_label("Search").check()
    frame.fill("#scrub", "9")
    step = route.trace[9]
    [[_, node, parent, g, h, _, diamonds]] = readout(frame)
    assert (int(node), int(parent)) == (step["node"], route.trace["node"][step["parent"]])
    assert (float(g), float(h)) == pytest.approx((step["g"], step["h"]), rel=1e-4)
    assert sum(1 << int(index) for index in diamonds.split()) == step["diamonds"]


def test_a_run_from_the_middle_of_a_level_keeps_its_clock_and_diamonds(show):
    simulator = Simulator(LEVEL)
    simulator.run(start := simulator.start(), "2" * 200)
    tab = show(view(Run.simulate(LEVEL, "1" * 20, start=start)).html)
    assert (tab.text_content("#clock"), readout(tab)[0][1]) == ("frame 200, 2.00 s", "1")


def test_elevators_move(show):
    run = Run.simulate(replace(LEVEL, elevators=[Elevator(500, 600, 200, 40, 500, 100, "up", "circle")]), "0" * 200)
    tab = show(view(run).html)
    tab.keyboard.press("End")
    assert colour_at(tab, 540, run.elevator_trace()[-1, 0, 1]) == palette.ORANGE[:3] != colour_at(tab, 540, 620)


def test_two_minutes_of_restless_play_with_every_layer_fit_in_a_megabyte():
    level = Level(circle=(200, 720), rectangle=(900, 710), diamonds=[(640, -500), *load("cooperative")[7].diamonds])
    moves = np.random.default_rng(0).integers(0, 4, (2, 1000)).repeat(12, axis=1)
    run = Run.simulate(level, moves[0], moves[1] + 5)
    route = find_route(build_graph(level), "subgoal", trace=True)
    assert run.seconds == 120
    assert len(view(run, route=route).html.encode()) < 1_000_000


@pytest.mark.parametrize("subject", [None, [], "run.json", [RUN, Run(level=load("circle")[1])], {"a": LEVEL}])
def test_bad_subjects_are_refused(subject):
    with pytest.raises(ArgumentError):
        view(subject)


def test_the_command_views_runs_or_a_level(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RUN.save("a.json")
    JUMP.save("b.json")
    assert run_command(["view", "a.json", "b.json", "--out", "page.html", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "page": "page.html",
        "bytes": (tmp_path / "page.html").stat().st_size,
    }
    assert '"name": "b.json"' in (tmp_path / "page.html").read_text("utf-8")
    assert run_command(["view", "rectangle", "-l", "8", "-m", "subgoal,heuristic=none"]) == 0
    assert '"method": "subgoal"' in (tmp_path / "rectangle-8.html").read_text("utf-8")
    for words in (["a.json", "-o", "page.png"], ["circle", "a.json"], ["c.json"], ["circle", "-m", "solver"]):
        assert run_command(["view", *words]) == 2
