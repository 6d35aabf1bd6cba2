"""The compiled kernels behind gfcore. They release the GIL, keep no global state and never import gfcore."""

from importlib.util import find_spec

if find_spec(f"{__name__}._cyutility") is None:  # every build makes this module
    raise ImportError(
        f"gfcore's kernels in {__path__[0]} are not built for this Python. In a clone, run `make kernels` and use its "
        ".venv. If you have installed gfcore, leave the clone's folder, which hides the installed copy."
    )
