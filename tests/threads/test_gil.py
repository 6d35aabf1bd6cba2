"""Free-threaded Python keeps its GIL off."""

import os
import subprocess
import sys
import sysconfig

import pytest

IMPORT_EVERYTHING = """
import importlib, pkgutil, sys
import gfcore, gfcore.cli, gfcore.interop.numba, gfcore_ext

names = [module.name for module in pkgutil.walk_packages(gfcore_ext.__path__, "gfcore_ext.")]
for name in names:
    importlib.import_module(name)
for name in gfcore.__all__:
    getattr(gfcore, name)
print(len(names), sys._is_gil_enabled())
"""


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python is not free-threaded")
def test_no_import_turns_the_gil_on():
    unforced = {name: value for name, value in os.environ.items() if name != "PYTHON_GIL"}
    done = subprocess.run([sys.executable, "-c", IMPORT_EVERYTHING], env=unforced, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    modules, has_gil = done.stdout.split()
    assert int(modules) > 100
    assert has_gil == "False", done.stderr
