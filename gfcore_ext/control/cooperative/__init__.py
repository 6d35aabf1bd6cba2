"""Feedback controllers that carry out the cooperative graph's edges."""
