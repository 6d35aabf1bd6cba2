"""Where an outside Cython extension finds the kernels' declarations."""

from pathlib import Path

import gfcore_ext


def get_include() -> str:
    """The folder to give both Cython (`include_path`) and the C compiler (`include_dirs`), to cimport gfcore_ext."""
    return str(Path(gfcore_ext.__file__).resolve().parents[1])
