"""Where the circle can stand, and where its jumps and falls take it."""
