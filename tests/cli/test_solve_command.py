import json

from gfcore import Run
from gfcore.cli import run

QUICK = ["solve", "circle", "--level", "2", "--frames", "100000", "--threads", "1"]


def test_it_prints_json_and_saves_a_run_that_can_be_improved(tmp_path, capsys):
    saved, picture = tmp_path / "run.json", tmp_path / "path.png"
    assert run([*QUICK, "--first", "--json", "-o", str(saved), "-o", str(picture)]) == 0
    first = json.loads(capsys.readouterr().out)
    assert first["complete"] and first["circle"] == Run.load(saved).circle
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert run([*QUICK, "--from", str(saved), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["seconds"] <= first["seconds"]


def test_it_prints_for_people(capsys):
    assert run(QUICK) == 0
    assert "complete, score" in capsys.readouterr().out


def test_a_bad_output_is_refused_before_the_search(tmp_path, capsys):
    assert run(["solve", "circle", "--budget", "1000", "-o", str(tmp_path / "missing" / "run.json")]) == 2
    assert "no folder" in capsys.readouterr().err
