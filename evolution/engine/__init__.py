"""Runs a recipe one generation at a time. The command line, the workers and the Python API all use it."""

from evolution.engine.records import Champion, Change, Generation
from evolution.engine.run import Run

__all__ = ["Champion", "Change", "Generation", "Run"]
