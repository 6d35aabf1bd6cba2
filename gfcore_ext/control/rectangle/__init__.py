"""The feedback controllers of the rectangle, and its navigator."""
