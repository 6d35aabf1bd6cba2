import csv
import dataclasses
import json
from pathlib import Path

import pytest

from gfcore.agents import play
from gfcore.cli import run as cli
from gfcore.core.errors import ArgumentError, FileError
from gfcore.evaluation import Terms, evaluate
from gfcore.levels import Elevator, Level, save

PUSHER = "tests.evaluation.players:Pusher"
WORLD = {
    1: Level(rectangle=(100, 710), diamonds=[(300, 710)], time_limit=4),
    2: Level(rectangle=(100, 710), diamonds=[(200, 710), (600, 100)], time_limit=2),
}


@pytest.fixture(autouse=True)
def in_a_folder_with_the_world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(WORLD, "world.xml")


def quick(agents=PUSHER, worlds=WORLD, **options):
    return evaluate(agents, worlds, **{"seeds": 3, "workers": 0} | options)


def outcomes(evaluation):
    return [dataclasses.replace(run, latency_p99=0, latency_max=0) for run in evaluation.runs]


def test_the_table_holds_means_and_worst_runs():
    scores = [play(WORLD[1], PUSHER, seed=seed).score() for seed in range(3)]
    evaluation = quick()
    first, second = evaluation.levels
    assert (first.completed, first.score, first.worst_score) == (3, pytest.approx(sum(scores) / 3), min(scores))
    assert (second.completed, second.diamonds, second.diamonds_available, second.score) == (0, 1, 2, 100)
    assert evaluation.totals[0].score == first.score + 100


def test_a_levels_terms_override_its_worlds_and_those_the_defaults():
    terms = {"world": Terms(diamond_bonus=7), ("world", 1): Terms(completion_bonus=50, time_limit=10)}
    first, second = quick(seeds=1, diamond_bonus=1, completion_bonus=2, terms=terms).runs
    assert first.score == pytest.approx(7 + 50 * (10 - first.seconds) / 10)
    assert (second.score, second.completion_bonus, second.time_limit) == (7, 2, 2)


def test_a_shorter_time_limit_ends_the_run():
    (run,) = quick(seeds=1, levels=[1], time_limit=1).runs
    assert (run.seconds, run.complete) == (1, False)


def test_an_agent_that_raises_loses_that_run_and_no_more():
    runs = quick("tests.evaluation.players:FailsOnSeedOne", levels=[1]).runs
    assert [run.score > 0 for run in runs] == [True, False, True]
    assert "ZeroDivisionError" in runs[1].error


def test_levels_that_cannot_be_played_do_not_stop_the_others():
    world = WORLD | {3: Level(circle=(100, 700)), 4: dataclasses.replace(WORLD[1], moving_parts=("GreenElevators",))}
    evaluation = quick(worlds=world, seeds=1)
    assert [run.level for run in evaluation.runs] == [1, 2]
    assert [skip.level for skip in evaluation.skipped] == [3, 4]


def test_processes_give_the_same_runs():
    assert outcomes(quick(workers=2, nudges=1)) == outcomes(quick(nudges=1))


def test_the_journal_replays_only_what_is_missing_damaged_or_changed():
    whole = quick(journal="journal")
    Path("journal").write_bytes(Path("journal").read_bytes()[:-20])
    assert quick(journal="journal").resumed == 5
    again = quick(journal="journal", seeds=4)
    assert again.resumed == 6 and set(outcomes(whole)) < set(outcomes(again))
    assert quick(journal="journal", diamond_bonus=5).resumed == 6
    assert quick(journal="journal", noise=1).resumed == 0


def test_another_file_is_not_taken_for_a_journal():
    before = Path("world.xml").read_bytes()
    with pytest.raises(FileError, match="left alone"):
        quick(journal="world.xml")
    assert Path("world.xml").read_bytes() == before


def test_names_stay_text_in_a_spreadsheet():
    quick({"=1+1": PUSHER}, {"@world": WORLD}, seeds=1).save_csv("runs.csv")
    row = next(csv.DictReader(Path("runs.csv").read_text().splitlines()))
    assert (row["agent"], row["world"], row["diamonds"]) == ("'=1+1", "'@world", "1")


@pytest.mark.parametrize(
    "bad",
    [
        {"seeds": 0},
        {"seeds": []},
        {"levels": [3]},
        {"workers": -1},
        {"timeout": 0},
        {"timeout": 1},
        {"diamond_bonus": -1},
        {"terms": {"wrold": Terms()}},
        {"terms": {"world": 5}},
        {"agents": [PUSHER, PUSHER]},
        {"agents": lambda: None},
    ],
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(ArgumentError):
        quick(**bad)


def test_the_command_prints_the_table_and_writes_both_files(capsys):
    options = ["--seeds", "2", "--workers", "0", "--terms", "world:2=0,42", "-o", "runs.csv", "-o", "runs.json"]
    assert cli(["evaluate", "world.xml", "-a", PUSHER, *options]) == 0
    assert capsys.readouterr().out.splitlines()[3].split() == ["2", "0/2", "1.0", "(2)", "2.0", "(2)", "42", "42"]
    assert len(Path("runs.csv").read_text().splitlines()) == 5
    assert json.loads(Path("runs.json").read_text())["version"] == 1


def test_the_same_command_resumes_after_ctrl_c(capsys):
    command = ["evaluate", "world.xml", "-a", "tests.evaluation.players:Interrupted", "--workers", "1", "--json"]
    assert cli(command) == 130
    Path("go-on").touch()
    assert cli(command) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["resumed"], len(result["runs"])) == (2, 20)
    assert not list(Path().glob("*.partial"))


def test_paired_differences_cancel_what_the_agents_share():
    evaluation = quick({"one": PUSHER, "twin": PUSHER}, seeds=6)
    estimate, low, high = evaluation.intervals()["one", "world"]
    assert low < estimate == pytest.approx(evaluation.totals[0].score) and estimate < high
    assert evaluation.intervals("levels")["one", "world"].high > high
    assert [difference.score for difference in evaluation.differences()] == [(0, 0, 0)]
    assert evaluation.to_dict()["totals"][0]["over_seeds"] == [low, high]


def test_later_conditions_reach_the_runs_and_the_journal():
    plain, slipping = (quick(levels=[1], journal="journal", slip=slip, speed_noise=slip) for slip in (0, 0.9))
    assert (slipping.resumed, slipping.conditions.slip) == (0, 0.9)
    assert slipping.runs[1].seconds == play(WORLD[1], PUSHER, seed=1, slip=0.9, speed_noise=0.9).seconds
    assert slipping.totals[0].seconds > plain.totals[0].seconds


def test_elevators_are_played_by_agents_that_can_and_skipped_by_the_others():
    lift = Elevator(900, 300, 100, 20, 900, 500, "down", "rectangle")
    evaluation = quick([PUSHER, "thesis"], {1: dataclasses.replace(WORLD[1], elevators=[lift])}, seeds=2)
    assert [(run.agent, run.complete) for run in evaluation.runs] == [(PUSHER, True)] * 2
    assert [(skip.agent, "moving parts" in skip.reason) for skip in evaluation.skipped] == [("thesis", True)]
