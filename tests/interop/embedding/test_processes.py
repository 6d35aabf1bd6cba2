"""What a fresh process pays for Numba: nothing unless it asks, and no second compilation."""

import shutil
from pathlib import Path

import gfcore
from tests.interop.embedding.processes import run_python


def test_planning_and_playing_never_load_numba(tmp_path):
    code = """
        import sys
        import gfcore

        level = gfcore.load("circle")[1]
        assert gfcore.find_route(gfcore.build_graph(level)).diamonds
        assert gfcore.play(level, "oonishi").complete
        print(sorted({"numba", "llvmlite"} & set(sys.modules)))
    """
    assert run_python(tmp_path, code) == "[]"


def test_a_cached_function_that_steps_and_plans_is_loaded_by_the_next_process(tmp_path):
    code = """
        import gfcore
        from gfcore.interop.numba import plan_route, route_planner
        from numba import njit

        @njit(nogil=True, cache=True)
        def rolled(simulator, state, planner):
            twin = state.copy()
            simulator.step(twin, circle=2, frames=100)
            return twin, plan_route(planner, -1, twin.taken).cost

        simulator = gfcore.Simulator(gfcore.load("circle")[1])
        state = simulator.start()
        graph = gfcore.build_graph(simulator.level)
        twin, cost = rolled(simulator, state, route_planner(graph))
        simulator.step(state, circle=2, frames=100)
        assert twin == state and cost == gfcore.find_route(graph, taken=state.taken).cost
        print("loaded" if rolled.stats.cache_hits else "compiled")
    """
    assert [run_python(tmp_path, code) for _ in range(2)] == ["compiled", "loaded"]


def test_a_read_only_install_with_no_home_imports_and_plans(tmp_path):
    # Permissions do not stop root, so a file stands wherever a cache folder would be made.
    install = tmp_path / "gfcore"
    shutil.copytree(Path(gfcore.__file__).parent, install, ignore=shutil.ignore_patterns("__pycache__"))
    for package in [*install.rglob("__init__.py")]:
        package.with_name("__pycache__").touch()
    nowhere = str(install / "__pycache__" / "home")
    code = """
        import numba
        import gfcore
        import gfcore.interop.numba
        from gfcore.agents.oonishi import training

        try:
            numba.njit(cache=True)(training.fit_jump.py_func)
        except RuntimeError:
            level = gfcore.Level(circle=(100, 720), diamonds=[(600, 400)])
            assert gfcore.find_route(gfcore.build_graph(level)).diamonds == (0,)
            assert training._speed_cell(-1000.0) == 0
            print(gfcore.__file__)
    """
    assert run_python(tmp_path, code, HOME=nowhere, XDG_CACHE_HOME=nowhere) == str(install / "__init__.py")
