"""Steps many states at once in SIMD lanes, with the same bits as one at a time."""
