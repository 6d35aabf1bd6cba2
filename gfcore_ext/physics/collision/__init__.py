"""Finds which shapes touch, and where: the broad phase, the narrow phase and the contact cache."""
