import json
from dataclasses import replace

import numpy as np
import pytest

from gfcore.cli import run
from gfcore.core.errors import ArgumentError
from gfcore.drawing.shapes import Label
from gfcore.evaluation import reach
from gfcore.evaluation.check import check_level
from gfcore.levels import Level, Obstacle, bundled_worlds, generate, load, save
from gfcore.physics import Run, Simulator, StateBatch
from gfcore.solver import solve

CIRCLE, RECTANGLE = {"circle": (200, 720)}, {"rectangle": (200, 710)}
NEAR = (400, 720)
FRAMES = 60_000


def box(wall=24, blocks="both"):
    """A room on the floor, around (900, 670)."""
    sides = [(800, 560, wall, 200), (1000 - wall, 560, wall, 200), (800, 560, 200, wall)]
    return [Obstacle(*side, blocks) for side in sides]


def kinds(report):
    return [finding.kind for finding in report.findings]


@pytest.mark.parametrize(
    ("level", "barrier"),
    [
        (Level(**CIRCLE, diamonds=[(900, 670)], obstacles=box()), "sealed"),
        (Level(**CIRCLE, rectangle=(400, 710), diamonds=[(900, 670)], obstacles=box()), "sealed"),
        (Level(**CIRCLE, diamonds=[(900, 670)], obstacles=box(blocks="rectangle")), None),
        (Level(**RECTANGLE, diamonds=[(900, 670)], obstacles=box(wall=8)), None),  # a morph can pass through
        (Level(**RECTANGLE, diamonds=[(868, 720)], obstacles=box(wall=16)), None),  # or reach through
        (Level(**RECTANGLE, diamonds=[(900, 670)], obstacles=box()[:2]), None),
        (Level(**CIRCLE, diamonds=[(640, 90)]), "too high"),
        (Level(**RECTANGLE, diamonds=[(640, 100)]), "too high"),
        (Level(**CIRCLE, diamonds=[(640, 90)], obstacles=[Obstacle(900, 500, 100, 20)]), None),
        (Level(**CIRCLE, rectangle=(400, 710), diamonds=[(640, 90)]), None),
        (Level(circle=(640, 100), diamonds=[(640, 90)]), None),
        (Level(circle=(810, 700), diamonds=[(640, 90)], obstacles=box()), None),  # the wall may throw it anywhere
    ],
)
def test_the_geometry_bars_only_what_it_can_prove(level, barrier):
    assert reach.barriers(level, reach.GENEROUS).get(0) == barrier


def test_no_bundled_diamond_is_barred():
    assert not any(
        reach.barriers(level, reach.GENEROUS) for name in bundled_worlds() for level in [*load(name).values()][::2]
    )


@pytest.mark.parametrize("track", ["circle", "rectangle"])
def test_random_play_never_takes_a_barred_diamond(track):
    rng, barred_in_all = np.random.default_rng(0), 0
    for seed in range(2):
        level = generate(track, seed=seed, obstacles=14)
        x = getattr(level, track)[0]
        cage = [Obstacle(x + side, 40, 20, 720) for side in (-150, 130)]
        diamonds = rng.uniform((x - 260, 40), (x + 260, 760), (64, 2)).round()
        level = replace(level, diamonds=diamonds, obstacles=[*level.obstacles, *cage])
        simulator = Simulator(level)
        batch = StateBatch(simulator.start(), 32)
        moves = rng.integers(1, 5, (32, 25)).repeat(20, axis=1) + 4 * (track == "rectangle")
        simulator.run_batch(batch, **{track: moves}, threads=1)
        taken, barred = int(np.bitwise_or.reduce(batch.progress()[0])), reach.barriers(level, reach.GENEROUS)
        assert taken and not [index for index in barred if taken >> index & 1]
        barred_in_all += len(barred)
    assert barred_in_all > 15


def test_each_diamond_gets_its_verdict_and_the_picture_shows_them():
    level = Level(**RECTANGLE, diamonds=[NEAR, (900, 670), (400, 300), (600, 900)], obstacles=box())
    report = check_level(level, frames=FRAMES)
    assert [(each.verdict, each.by, each.barrier) for each in report.diamonds] == [
        ("taken", "rectangle", None),
        ("impossible", None, "sealed"),
        ("not found", None, "too high"),
        ("impossible", None, "sealed"),
    ]
    assert (bool(report), report.verdict, report.difficulty) == (False, "impossible", None)
    assert {"rectangle", "sealed", "not found"} <= {s.text for s in report.draw().shapes if isinstance(s, Label)}


def test_a_run_overrules_the_geometry(monkeypatch):
    monkeypatch.setattr(reach, "barriers", lambda *_: {1: "sealed"})
    assert check_level(Level(**CIRCLE, diamonds=[NEAR, (900, 720)]), frames=FRAMES).verdict == "solved"


def test_a_start_inside_a_wall_is_a_fault():
    report = check_level(Level(**CIRCLE, diamonds=[NEAR], obstacles=[Obstacle(100, 600, 80, 160)]), frames=FRAMES)
    assert not report and report.findings[0].message == "the circle starts 20 px inside a wall"


def test_two_pits_exclude_each_other():
    level = Level(rectangle=(640, 300), diamonds=[(200, 720), (1080, 720)], obstacles=[Obstacle(500, 360, 280, 400)])
    report = check_level(level, frames=FRAMES)
    assert [each.verdict for each in report.diamonds] == ["taken", "taken"]
    assert (report.verdict, kinds(report), report.findings[0].diamonds) == ("unknown", ["exclusive"], (0, 1))


def test_a_time_limit_that_is_too_short_is_told_from_one_that_is_not():
    short, enough = (check_level(Level(**CIRCLE, diamonds=[(1150, 720)], time_limit=n), frames=FRAMES) for n in (2, 9))
    assert (kinds(short), short.verdict, short.diamonds[0].verdict) == (["time limit"], "unknown", "taken")
    assert 2 < short.seconds < 9
    assert enough and enough.rating == "easy" and not enough.findings


def test_it_says_who_took_each_diamond_and_whether_both_are_needed():
    apart = Level(**CIRCLE, rectangle=(1000, 710), diamonds=[NEAR, (800, 720)], obstacles=[Obstacle(600, 40, 40, 720)])
    report = check_level(apart, frames=FRAMES)
    assert ([each.by for each in report.diamonds], report.needs_both) == (["circle", "rectangle"], True)
    report = check_level(replace(apart, diamonds=[(800, 720)]), frames=FRAMES)
    assert report and (report.needs_both, kinds(report)) == (False, ["partner unused"])
    assert "the rectangle" in report.findings[0].message
    report = check_level(load("cooperative")[2], frames=200_000)
    assert (report.needs_both, kinds(report)) == (True, ["partner idle"])


def test_a_diamond_behind_a_thin_wall_needs_a_quirk():
    level = Level(rectangle=(560, 710), diamonds=[(748, 720)], obstacles=[Obstacle(700, 40, 8, 720)])
    report = check_level(level, frames=300_000)
    assert report and (kinds(report), report.findings[0].diamonds) == (["quirk"], (0,))


def test_a_finish_with_no_robust_twin_is_a_warning(monkeypatch):
    def never_robust(level, *, robust=False, **options):
        return Run(level=level) if robust else solve(level, **options)

    monkeypatch.setattr("gfcore.evaluation.check.solve", never_robust)
    report = check_level(Level(**CIRCLE, diamonds=[NEAR]), frames=FRAMES)
    assert report and kinds(report) == ["quirk"]


def test_levels_with_nobody_or_nothing():
    assert kinds(check_level(Level(diamonds=[NEAR]))) == ["no character"]
    assert kinds(check_level(Level(**CIRCLE))) == ["no diamonds"]
    for call in (lambda: check_level("circle"), lambda: check_level(Level(**CIRCLE), frames=0)):
        with pytest.raises(ArgumentError):
            call()


def test_the_commands_status_suits_a_script(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save([Level(**CIRCLE, diamonds=[NEAR]), Level(**CIRCLE, diamonds=[NEAR, (640, 90)]), Level(**CIRCLE)], "w.xml")
    words = ["check", "w.xml", "--frames", "20000"]
    assert run(words) == 0
    assert "by the circle" in capsys.readouterr().out
    assert run([*words, "-l", "2", "--json", "--out", "verdicts.svg"]) == 1
    assert [each["verdict"] for each in json.loads(capsys.readouterr().out)["diamonds"]] == ["taken", "impossible"]
    assert "too high" in (tmp_path / "verdicts.svg").read_text()
    assert [run([*words, *more]) for more in (["-l", "3"], ["-l", "3", "--strict"], ["-o", "a.gif"])] == [0, 1, 2]
