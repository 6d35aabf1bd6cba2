"""Errors, budgets and statistics that every other package shares."""
