"""Resumable jobs, on worker processes or a Dask cluster. A job that crashes or hangs costs only itself."""

from gfcore.core.jobs.run import Finished, run_jobs
from gfcore.core.jobs.worker import Failure

__all__ = ["Failure", "Finished", "run_jobs"]
