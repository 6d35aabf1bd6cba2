"""Planning inside a loop that does not wait, in a world that may differ from the simulator."""
