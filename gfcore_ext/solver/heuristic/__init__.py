"""Estimates of the frames to go, from a relaxed model of how the characters move."""
