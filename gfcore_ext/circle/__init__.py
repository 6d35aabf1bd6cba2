"""The first names of two public headers, which are now in `gfcore_ext.graphs.circle`."""
