"""An evaluation survives any agent, and its scores depend neither on the workers nor on a stale journal."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from gfcore.cli import run as cli
from gfcore.core.errors import ArgumentError, GfcoreWarning
from gfcore.evaluation import evaluate
from gfcore.levels import Level, save
from gfcore.physics import Run
from tests.evaluation.players import Pusher, Wanderer

WORLD = {1: Level(rectangle=(100, 710), diamonds=[(300, 710)], time_limit=4)}
UNLUCKY = """
import asyncio, ctypes, os, sys, time
print("noise at import")

class Agent:
    def setup(self, level, time_limit, seed):
        os.write(1, b"noise from C\\n")
        if seed == 1: ctypes.string_at(0) if sys.platform != "win32" else os.abort()
        if seed == 2: time.sleep(1e5)
        if seed == 3: os._exit(7)
        if seed == 4: raise asyncio.CancelledError
        if seed == 5: raise ValueError("\\x1b[2J\\x9b")

    def act(self, sensors):
        return 6
"""
CAUSES = [None, "its process", "timed out after 2 s", "status 7", "CancelledError", "ValueError", None]


@pytest.fixture(autouse=True)
def in_a_folder_with_the_world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    save(WORLD, "world.xml")


def scores(agent, **options):
    return [run.score for run in evaluate(agent, WORLD, **{"seeds": 3, "workers": 0} | options).runs]


def test_a_crash_a_hang_or_an_exit_costs_one_run_and_is_named(capfd):
    Path("unlucky.py").write_text(UNLUCKY)
    Path("leaver.py").write_text("import sys\nsys.exit(3)")
    options = "--seeds 7 --workers 1 --timeout 2 --json --traceback --keep-failed failed"
    assert cli(f"evaluate world.xml -a unlucky:Agent -a leaver:Agent {options}".split()) == 0
    out, err = capfd.readouterr()
    runs = json.loads(out)["runs"]
    for run, cause in zip(runs, CAUSES + ["SystemExit: 3"] * 7, strict=True):
        assert (run["score"] > 0 and run["error"] is None) if cause is None else (cause in run["error"])
        assert cause is None or run["score"] == 0
    assert "level 1 (seed 2): timed out" in err and "noise from C" in err and "Traceback" in err
    assert "\x1b" not in err and "\x9b" not in err
    assert "ValueError" in Run.load("failed/unlucky_Agent-world-1-5.json").error
    assert len(list(Path("failed").glob("unlucky*.txt"))) == 5


def test_an_instance_scores_the_same_with_any_workers_and_is_left_unchanged():
    agent = Wanderer()
    assert scores(agent) == scores(agent, workers=2) == scores(agent, seeds=[2, 1, 0])[::-1]
    assert agent.random.getstate() == Wanderer().random.getstate()


def test_workers_see_a_class_as_the_caller_has_it(monkeypatch):
    monkeypatch.setattr(Pusher, "act", lambda self, sensors: 0)
    assert scores(Pusher, workers=1, seeds=1) == [0]


def test_an_unguarded_script_may_define_its_agent_and_use_threads_first():
    Path("script.py").write_text(
        "import threading, time, gfcore\n"
        "threading.Thread(target=time.sleep, args=(9,), daemon=True).start()\n"
        "class Mine:\n def setup(self, *_): pass\n def act(self, sensors): return 6\n"
        "evaluation = gfcore.evaluate(Mine(), 'world.xml', seeds=2, workers=1, journal='journal')\n"
        "print(evaluation.totals[0].completed, evaluation.resumed)\n"
    )
    printed = [subprocess.run([sys.executable, "script.py"], capture_output=True, text=True).stdout for _ in range(2)]
    assert printed == ["2 0\n", "2 2\n"]


def test_an_agent_that_cannot_be_sent_plays_here_or_is_refused():
    agent = Pusher()
    agent.lock = threading.Lock()
    assert scores(agent, workers=1) == scores(Pusher)
    with pytest.raises(ArgumentError, match="workers=1"):
        scores(agent, workers=2)


def test_instances_with_other_settings_have_their_own_entries_in_a_journal():
    assert scores(Wanderer(0), journal="journal") != scores(Wanderer(1), journal="journal") == scores(Wanderer(1))
    assert evaluate(Wanderer(0), WORLD, seeds=3, workers=0, journal="journal").resumed == 3


def test_an_edit_to_a_module_that_the_agent_imports_is_noticed(monkeypatch):
    Path("edited.py").write_text(
        "class Agent:\n def setup(self, *_): pass\n def act(self, sensors):\n  import choice\n  return choice.MOVE\n"
    )
    found = []
    for move in ("6", "6", "0  # idle"):
        Path("choice.py").write_text(f"MOVE = {move}")
        evaluation = evaluate("edited:Agent", WORLD, seeds=1, workers=0, journal="journal")
        found.append((evaluation.resumed, evaluation.totals[0].completed))
        for name in ("edited", "choice"):
            sys.modules.pop(name, None)
    assert found == [(0, 1), (1, 1), (0, 0)]


def test_a_journal_that_another_evaluation_deletes_still_resumes():
    deletions = iter([True, False, False])
    scores(Pusher, journal="journal", progress=lambda: next(deletions) and Path("journal").unlink())
    assert evaluate(Pusher, WORLD, seeds=3, workers=0, journal="journal").resumed == 3
    Path("journal").write_text(Path("journal").read_text().partition("\n")[2])
    assert evaluate(Pusher, WORLD, seeds=3, workers=0, journal="journal").resumed == 3


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_hung_worker_and_keeps_the_finished_runs():
    Path("unlucky.py").write_text(UNLUCKY.replace("time.sleep", "print(os.getpid(), 'hangs', flush=True); time.sleep"))
    command = [sys.executable, "-m", "gfcore", "evaluate", "world.xml", "-a", "unlucky:Agent", "--workers", "1"]
    with subprocess.Popen([*command, "--journal", "journal"], stderr=subprocess.PIPE, text=True) as process:
        worker = next(int(line.split()[0]) for line in process.stderr if "hangs" in line)
        for _ in range(2):
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert len(Path("journal").read_text().splitlines()) == 2
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_dask_cluster_says_that_it_waits_and_survives_a_crash():
    distributed = pytest.importorskip("distributed")
    Path("unlucky.py").write_text(UNLUCKY)
    options = {"processes": False, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, protocol="tcp", **options) as cluster:
        threading.Timer(1, cluster.scale, [1]).start()
        with pytest.warns(GfcoreWarning, match="no workers"):
            assert scores(Pusher, scheduler=cluster.scheduler_address, workers=None) == scores(Pusher)
        runs = evaluate("unlucky:Agent", WORLD, seeds=[3, 6], scheduler=cluster.scheduler_address).runs
    assert ("status 7" in runs[0].error, runs[1].complete) == (True, True)


def test_a_named_instance_is_also_copied_for_each_run():
    Path("named.py").write_text("from tests.evaluation.players import Wanderer\nagent = Wanderer()")
    assert scores("named:agent") == scores(Wanderer())
