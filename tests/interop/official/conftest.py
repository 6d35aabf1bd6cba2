import shlex
import sys
import tempfile
from pathlib import Path

import pytest

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []  # where `official` refuses to run

PROGRAMS = {
    "mono": f'exec {shlex.join([sys.executable, str(Path(__file__).with_name("stand_in.py"))])} "$@"',
    "mcs": "echo compiled > GfcoreAgent.dll",
    "xvfb-run": 'shift 3; exec "$@"',
}


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A stand-in game's folder, with stand-ins for its programs alone on PATH. No scratch folder may be left."""
    folder, programs, scratch = tmp_path / "the game", tmp_path / "bin", tmp_path / "scratch"
    for path in (folder / "Content/Sound", programs, scratch):
        path.mkdir(parents=True)
    (folder / "GeometryFriends.exe").touch()
    (folder / "Content/Sound/up.wav").touch()
    for name, script in PROGRAMS.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    before = sorted(folder.rglob("*"))
    yield folder
    assert sorted(folder.rglob("*")) == before
    assert not list(scratch.iterdir())
