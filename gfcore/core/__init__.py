"""Errors, budgets and statistics that every other package shares."""

from gfcore.core.interrupts import exit_quietly_while_starting

exit_quietly_while_starting()  # here, because this is the first of gfcore's code to run, and NumPy's import is next
