"""Registers the models that live beside the code that they serve."""

from arena.jobs.models import Batch, JobRecord, Process
from arena.limits import Allowance

__all__ = ["Allowance", "Batch", "JobRecord", "Process"]
