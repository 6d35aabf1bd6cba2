"""Costs for every node at once: distances, and the exact cost to go."""
