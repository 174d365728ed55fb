"""Importing this package registers the models of each of its modules."""

import importlib
import pkgutil

from evolution.models.run import Checkpoint, HistoryChunk, Publication, Run, Snapshot, Steering

__all__ = ["Checkpoint", "HistoryChunk", "Publication", "Run", "Snapshot", "Steering"]

for module in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(module.name)
