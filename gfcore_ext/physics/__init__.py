"""The official game's physics, bit for bit."""
