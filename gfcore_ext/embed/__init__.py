"""Entry points for code that is compiled later, by Numba."""
