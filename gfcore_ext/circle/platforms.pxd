# Public header, under its first name.

from gfcore_ext.graphs.circle.platforms cimport *  # no-cython-lint
