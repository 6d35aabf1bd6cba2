"""Tournaments between agents."""

from gfcore.evaluation.results import Evaluation, RunResult, Summary
from gfcore.evaluation.terms import Terms, read_terms
from gfcore.evaluation.tournament import evaluate
from gfcore.evaluation.workers import WorkerError

__all__ = ["Evaluation", "RunResult", "Summary", "Terms", "WorkerError", "evaluate", "read_terms"]
