"""The compiled kernels behind gfcore. They release the GIL, keep no global state and never import gfcore."""
