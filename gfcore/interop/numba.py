"""gfcore inside `@njit` functions. Import this module before compiling one, or loading one from the cache."""

from gfcore.physics.jit import simulator_type, state_type

__all__ = ["simulator_type", "state_type"]
