"""A table of terms reads the same however a spreadsheet has saved it."""

import json
from pathlib import Path

import pytest

from gfcore.cli import run as cli
from gfcore.core.errors import FileError, GfcoreWarning
from gfcore.evaluation import Terms, read_terms

CLEAN = (
    "world,level,completion_bonus,diamond_bonus,time_limit,note\nrectangle,1,1200,400.5,80,nível\nrectangle,,900,,,\n"
)
MEANT = {("rectangle", 1): Terms(1200, 400.5, 80), "rectangle": Terms(900)}
SAVED_AS = {
    "clean": CLEAN.encode(),
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200,00").encode(),
    "thousands": CLEAN.replace("1200", '"1,200"').encode(),
    "pandas": CLEAN.replace(",1,", ",1.0,").replace(",80,", ",80.0,").encode(),
    "titled": f"Terms, 2024\n,,\nworld\n{CLEAN},,,,,\n".encode(),
    "headed for people": CLEAN.replace("diamond_bonus", " Diamond Bonus")
    .replace("time_limit", "TimeLimit (s)")
    .encode(),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_reads_like_the_clean_one(form):
    Path("terms.csv").write_bytes(SAVED_AS[form])
    assert read_terms("terms.csv") == MEANT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("world,time_limit\nw,soon", "line 2: time_limit must be a number"),
        ("world,level,time_limit\nw,1.5,3", "line 2: level must be a whole number"),
        ("world;diamond_bonus\nw;1.200", "line 2: .* is ambiguous"),
        ("world,diamond_bonus\nw,1,200", "line 2: it has 3 cells"),
        ("world,level,time_limit\n,1,3", "line 2: the world is missing"),
        ("world,time_limit,Time limit\nw,1,2", "time_limit appears twice"),
        ("level,time_limit\n1,2", "needs a header"),
    ],
)
def test_a_fault_is_refused_by_line(text, cause):
    Path("terms.csv").write_text(text)
    with pytest.raises(FileError, match=cause):
        read_terms("terms.csv")


def test_a_misspelt_column_gets_a_warning():
    Path("terms.csv").write_text("world,time_limit,dimond_bonus\nw,1,2")
    with pytest.warns(GfcoreWarning, match="dimond_bonus is ignored; should it be diamond_bonus"):
        read_terms("terms.csv")


def test_the_command_finds_a_world_in_any_case_and_warns_of_a_slip(capsys):
    Path("terms.csv").write_text("world,level,diamond_bonus\nRectangle,1,7\nrectangel,1,8\ncircle,1,9")
    line = "evaluate rectangle -a thesis -l 1 --seeds 1 --workers 1 --terms terms.csv --json"
    assert cli(line.split()) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["runs"][0]["diamond_bonus"] == 7
    assert err == "gfcore: warning: terms.csv: the rows for rectangel are ignored; should it be rectangle?\n"
