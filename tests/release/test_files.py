"""Files that earlier releases wrote open whole. Each file in `files/` is named after its format version.

Never write one of them again: when a format changes, add a file of the new version beside it.
"""

import dataclasses
import json
import shutil
from pathlib import Path

import gfcore
from gfcore.agents.oonishi import Table
from gfcore.evaluation import Evaluation
from gfcore.evaluation.profile import Profile
from gfcore.territory import Game

FILES = Path(__file__).with_name("files")
SLIDER = b"class Slider:\n def setup(self, *_): pass\n def act(self, sensors): return 6\n"


def holds(new, old):
    """Whether `new` has everything in `old`. It may have more keys, and another version."""
    if isinstance(old, dict):
        return all(key == "version" or holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def loaded_whole(kind, name):
    loaded = kind.load(FILES / name)
    assert holds(json.loads(json.dumps(loaded.to_dict())), json.loads((FILES / name).read_bytes()))
    return loaded


def test_run():
    run = loaded_whole(gfcore.Run, "run-1.json").replay()
    assert (run.taken, run.frames, len(run.nudges)) == (0b111, 337, 2)


def test_run_from_a_state():
    run = loaded_whole(gfcore.Run, "run-from-state-1.json").replay()
    assert (run.taken, run.first_frame, run.frames) == (0b11, 90, 385)


def test_state():
    simulator = gfcore.Simulator(gfcore.load("cooperative")[1])
    old, new = gfcore.State.from_bytes((FILES / "state-1.bin").read_bytes()), simulator.start()
    simulator.step(new, gfcore.Move.ROLL_RIGHT, gfcore.Move.SLIDE_LEFT, frames=90)
    assert old.frame == 90
    assert (simulator.trace("3" * 200, state=old) == simulator.trace("3" * 200, state=new)).all()


def test_profile():
    assert loaded_whole(Profile, "profile-1.json").best_cost == 1218


def test_evaluation():
    evaluation = loaded_whole(Evaluation, "evaluation-1.json")
    assert (evaluation.totals[0].score, evaluation.conditions.lag) == (200, (1, 2))


def test_journal(tmp_path, monkeypatch):
    (tmp_path / "slider.py").write_bytes(SLIDER)
    monkeypatch.syspath_prepend(tmp_path)
    journal = shutil.copy(FILES / "journal-1.jsonl", tmp_path)
    settings = {"levels": [1, 2], "seeds": 2, "lag": (1, 2), "noise": 1, "time_limit": 5, "workers": 1}
    evaluation = gfcore.evaluate("slider:Slider", "rectangle", journal=journal, **settings)
    assert evaluation == dataclasses.replace(Evaluation.load(FILES / "evaluation-1.json"), resumed=4)


def test_territory_game():
    game = Game.load(FILES / "territory-1.json")
    assert (len(game.moves), game.winner, [player.cell for player in game.players]) == (52, 1, [(2, 4), (10, 6)])


def test_oonishi_table():
    table = Table.load(FILES / "table-1.npz")
    assert (table.gravity, table.jump_speed) == (300.0199579439834, 436.87437707486697)
    assert (table.forward.shape, table.forward.sum()) == ((81, 121, 11), 54291)
