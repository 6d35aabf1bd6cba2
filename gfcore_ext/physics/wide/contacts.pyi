# This kernel has no Python interface: cimport it.
