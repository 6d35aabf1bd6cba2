"""Tournaments between agents."""

from gfcore.core.errors import WorkerError
from gfcore.evaluation.results import Difference, Evaluation, RunResult, Summary
from gfcore.evaluation.terms import Terms, read_terms
from gfcore.evaluation.tournament import evaluate

__all__ = ["Difference", "Evaluation", "RunResult", "Summary", "Terms", "WorkerError", "evaluate", "read_terms"]
