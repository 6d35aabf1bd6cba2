"""The extended rectangle graph: where the rectangle can stand, and how it gets from one such place to another."""
