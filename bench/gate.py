"""How often the gates of `gfcore bench` and `gfcore profile` cry wolf, and how often they catch a 25% slowdown.

    python -m bench.gate FOLDER [RUNS]

Each run is a new process, whose results are kept in FOLDER. Every run is then compared with every other. Keep the
machine busy meanwhile.
"""

import itertools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from gfcore import find_route
from gfcore.profiling import Benchmark, Profile, compare_benchmarks, compare_profiles

UNCHANGED = ["subgoal", "greedy", "mcts", "bench.gate:work,times=4"]
SLOWER = "bench.gate:work,times=5"
COMMANDS = {"bench": ["rectangle", "--workers", "0", "--out"], "profile": ["rectangle", "--level", "8", "--save"]}


def work(graph, times):
    for _ in range(times):
        route = find_route(graph, "subgoal")
    return route


def measure(folder, runs):
    methods = [word for method in (*UNCHANGED, SLOWER) for word in ("--method", method)]
    for number, (command, words) in itertools.product(range(runs), COMMANDS.items()):
        if not (path := folder / f"{command}-{number}.json").exists():
            line = [sys.executable, "-m", "gfcore", command, *methods, *words, path]
            subprocess.run(line, check=True, stdout=subprocess.DEVNULL)


def benchmark_gate(old, new):
    """Whether unchanged code fails the gate, and whether the slower search does."""

    def only(result, names):
        return replace(result, cases=[case for case in result.cases if case.search in names])

    unchanged = compare_benchmarks(only(old, UNCHANGED), only(new, UNCHANGED))
    [slower] = compare_benchmarks(only(old, UNCHANGED[-1:]), only(new, [SLOWER]))
    return any(each.worse for each in unchanged), "time" in slower.worse


def profile_gate(old, new):
    unchanged = [change for change in compare_profiles(old, new) if change.name != SLOWER]
    planted = replace(new, stages=[], searches=[replace(new.searches[-1], name=UNCHANGED[-1])])
    slower = any(change.verdict == "slower" for change in compare_profiles(old, planted))
    return any(change.worse for change in unchanged), slower


def main(folder, runs=21):
    folder, runs = Path(folder), int(runs)
    folder.mkdir(parents=True, exist_ok=True)
    measure(folder, runs)
    for command, kind, gate in (("bench", Benchmark, benchmark_gate), ("profile", Profile, profile_gate)):
        results = [kind.load(folder / f"{command}-{number}.json") for number in range(runs)]
        alarms, caught = zip(*itertools.starmap(gate, itertools.permutations(results, 2)), strict=True)
        print(
            f"{command}: {sum(alarms)} false alarms, and {sum(caught)} slowdowns caught, in {len(alarms)} comparisons"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
