"""State estimation, and the feedback controllers that carry out plans."""
