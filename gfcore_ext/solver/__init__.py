"""Searches of the exact physics, and the estimates that steer them."""
