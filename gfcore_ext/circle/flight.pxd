# Public header, under its first name.

from gfcore_ext.graphs.circle.flight cimport *  # no-cython-lint
