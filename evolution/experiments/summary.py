"""An experiment's results: a table for each measure, tests between recipes, and mean curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

import numpy as np

from evolution.charts import Chart, Series
from evolution.experiments.statistics import SIGNIFICANCE, Estimate, estimate, holm, margin, p_value
from evolution.experiments.trials import CURVE_POINTS, CURVES, MEASURES, Trial

Trials: TypeAlias = Mapping[str, Sequence[Trial]]


def figure(value: float | None) -> str:
    if value is None:
        return "\N{EN DASH}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    # The first's mean less the second's.
    difference: float
    # After Holm's adjustment for the measure's other pairs.
    p: float | None

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    def __str__(self) -> str:
        if self.p is None:
            return f"{self.first} and {self.second}: no test applies, as the seeds do not vary."
        if not self.significant:
            return f"{self.first} and {self.second} do not differ significantly (p = {self.p:.2g})."
        direction = "higher" if self.difference > 0 else "lower"
        gap = figure(abs(self.difference))
        return f"{self.first} is {direction} than {self.second} by {gap} (p = {self.p:.2g})."


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    estimates: dict[str, Estimate]
    comparisons: list[Comparison]

    @property
    def header(self) -> list[str]:
        return ["Recipe", "Seeds", "Mean", "95% interval", "Median", "Min", "Max", "Stdev"]

    @property
    def rows(self) -> list[list[str]]:
        return [
            [
                name,
                str(each.count),
                figure(each.mean),
                figure(None) if each.low is None else f"{figure(each.low)} to {figure(each.high)}",
                *map(figure, (each.median, each.minimum, each.maximum, each.deviation)),
            ]
            for name, each in self.estimates.items()
        ]


def summarise(trials: Trials) -> dict[str, Measure]:
    """Each measure that any trial has."""
    measures = {}
    for key, title in MEASURES.items():
        samples = {
            name: sample
            for name, own in trials.items()
            if (sample := [trial.measures[key] for trial in own if key in trial.measures])
        }
        if not samples:
            continue
        proportion = key == "solved"
        estimates = {name: estimate(sample, proportion=proportion) for name, sample in samples.items()}
        pairs = list(combinations(samples, 2))
        p_values = holm([p_value(samples[a], samples[b], proportion=proportion) for a, b in pairs])
        comparisons = [
            Comparison(a, b, estimates[a].mean - estimates[b].mean, p)
            for (a, b), p in zip(pairs, p_values, strict=True)
        ]
        measures[key] = Measure(key, title, estimates, comparisons)
    return measures


def mean_curves(trials: Trials) -> dict[str, Chart]:
    """Against games if every trial played some, else against evaluations."""
    by_games = all("games" in trial.measures for own in trials.values() for trial in own)
    charts = {}
    for key, title in CURVES.items():
        curves = {
            name: [
                (trial.curves[key][by_games], trial.curves[key][2]) for trial in own if key in trial.curves
            ]
            for name, own in trials.items()
        }
        if any(any(y) for own in curves.values() for _, y in own):
            end = max(x[-1] for own in curves.values() for x, _ in own)
            series = [_mean_curve(name, own, end) for name, own in curves.items() if own]
            note = "The mean over seeds, with its 95% interval. A finished run keeps its last value."
            charts[key] = Chart(
                f"mean-{key}", title, "Games" if by_games else "Evaluations", series, note=note
            )
    return charts


def _mean_curve(name: str, curves: Sequence[tuple[list[float], list[float]]], end: float) -> Series:
    grid = np.linspace(max(x[0] for x, _ in curves), end, CURVE_POINTS).round()
    grid = np.unique(grid)
    values = np.array([np.asarray(y)[np.searchsorted(x, grid, "right") - 1] for x, y in curves])
    mean = values.mean(axis=0)
    if len(curves) == 1:
        return Series(name, grid, mean)
    return Series(name, grid, mean, mean - margin(values), mean + margin(values))
