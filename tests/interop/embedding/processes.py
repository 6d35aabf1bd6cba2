"""Runs Python in a fresh process, away from the checkout."""

import os
import subprocess
import sys
import textwrap


def run_python(folder, code, **environment):
    """Run `code` as a script in `folder`, with warnings as errors, and return the last line that it prints."""
    (folder / "script.py").write_text(textwrap.dedent(code))
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run(
        [sys.executable, "-W", "error", "script.py"],
        cwd=folder,
        env=inherited | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()[-1]
