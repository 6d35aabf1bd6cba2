"""The command line among closed pipes, odd paths, odd text and options that would have no effect."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gfcore.cli import run
from gfcore.levels import Level, save

GFCORE = [sys.executable, "-m", "gfcore"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def gfcore(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (run(line.split()), *capsys.readouterr())


def test_a_closed_pipe_does_not_stop_the_saving(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*GFCORE, "solve", "circle", "--frames", "3000", "--threads", "1", "-o", tmp_path / "run.json"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": "1"})
    os.close(writer)
    assert (result.returncode, result.stderr, (tmp_path / "run.json").exists()) == (141, b"", True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_or_missing_output_is_one_line(capsys, monkeypatch):
    with Path("/dev/full").open("w") as full:
        for stream in (full, None):
            monkeypatch.setattr(sys, "stdout", stream)
            assert run(["levels"]) == 2
    assert [line[:39] for line in capsys.readouterr().err.splitlines()] == [
        "gfcore: cannot write to standard output"
    ] * 2


@posix_only
def test_a_loop_of_links_and_a_deleted_folder_are_one_line(gfcore, tmp_path, monkeypatch):
    Path("loop.xml").symlink_to("loop.xml")
    status, _, err = gfcore("generate circle -n 1 -o loop.xml")
    assert (status, "loop.xml: cannot write" in err) == (2, True)
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert gfcore("levels") == (2, "", "gfcore: the current folder no longer exists\n")


@posix_only
def test_ctrl_c_during_the_imports_is_quiet(tmp_path):
    (tmp_path / "numpy.py").write_text(f"import os\nos.kill(os.getpid(), {signal.SIGINT:d})\nwhile True: pass")
    result = subprocess.run([*GFCORE, "route", "circle"], cwd=tmp_path, capture_output=True)
    assert (result.returncode, result.stderr) == (130, b"")


def test_control_characters_do_not_reach_the_terminal(gfcore):
    save(Level(description="a\x9b2Jb"), "w.xml")
    assert "a\\x9b2Jb" in gfcore("levels w.xml")[1]
    assert "\x1b" not in gfcore("levels \x1b[2J")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("profile rectangle -l 4 -l 8", "--level is given more than once"),
        ("generate circle -o w.json", "only as .xml"),
        ("territory --save game.png", "only as .json"),
        ("train table.csv", "only as .npz"),
        ("evaluate circle -a oonishi -o a.json --journal a.json", "a file each"),
    ],
)
def test_what_cannot_be_done_as_asked_is_refused(gfcore, line, cause):
    status, _, err = gfcore(line)
    assert (status, cause in err) == (2, True), err


def test_an_option_with_no_effect_gets_a_warning(gfcore):
    assert gfcore("generate circle -n 1 --frames 5")[::2] == (
        0,
        "gfcore: warning: --frames is not used without --solvable\n",
    )


def test_the_good_levels_of_a_file_can_be_used(gfcore):
    good = '<Level1><SquareStartingPosition X="99" Y="99"/></Level1>'
    Path("w.xml").write_text(f'<Levels>{good}<Level2><TimeLimit value="0"/></Level2></Levels>')
    assert gfcore("route w.xml -l 1")[::2] == (0, "")
    status, _, err = gfcore("route w.xml -l 2")
    assert (status, err.count("\n"), "level 2: <TimeLimit>" in err) == (2, 1, True)
    status, _, err = gfcore("evaluate w.xml -a thesis --seeds 1 --workers 1")
    assert (status, "left out" in err) == (0, True)
