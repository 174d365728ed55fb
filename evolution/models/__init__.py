"""The lab's tables."""

from evolution.models.data_set import DataSet
from evolution.models.experiment import Entry, Experiment
from evolution.models.run import Checkpoint, HistoryChunk, Publication, Run, Snapshot, Steering

__all__ = [
    "Checkpoint",
    "DataSet",
    "Entry",
    "Experiment",
    "HistoryChunk",
    "Publication",
    "Run",
    "Snapshot",
    "Steering",
]
