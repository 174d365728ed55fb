"""Importing these registers their admin pages."""

from evolution.admin import data_set, experiment, run

__all__ = ["data_set", "experiment", "run"]
