import os
import select
import subprocess
import sys

import pytest

from gfcore.interop.official.processes import process_group

# A grandchild that ignores SIGTERM, and holds a pipe open for as long as it lives.
STUBBORN = ["/bin/sh", "-c", "trap '' TERM; (echo started; exec sleep 60) > pipe & wait"]
OWNER = f"""
import pathlib, time
from gfcore.interop.official.processes import process_group
with process_group({STUBBORN}, pathlib.Path(), pathlib.Path("log")):
    time.sleep(60)
"""


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def closes(reader):
    return bool(select.select([reader], [], [], 10)[0]) and reader.read() == ""


def test_leaving_the_block_ends_every_descendant(pipe):
    with process_group(STUBBORN, pipe.parent, pipe.parent / "log"):
        reader = pipe.open()
        assert reader.readline() == "started\n"
    with reader:
        assert closes(reader)


def test_they_also_end_if_their_owner_is_killed(pipe):
    with subprocess.Popen([sys.executable, "-c", OWNER], cwd=pipe.parent) as owner, pipe.open() as reader:
        assert reader.readline() == "started\n"
        owner.kill()
        assert closes(reader)
