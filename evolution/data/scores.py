"""How well a model does on rows that it has not seen, beside a guess that ignores the inputs."""

from io import StringIO
from typing import Any

import numpy as np

from evolution.data.model import Model
from evolution.types import Array


def score(model: Model, inputs: Array, targets: Array, training_targets: Array) -> dict[str, Any]:
    """JSON values. The baseline always answers the training rows' commonest class, or their mean."""
    figures = _figures(model, inputs, targets, training_targets)
    return figures | {"verdict": _verdict(figures)}


def in_words(test: dict[str, Any]) -> list[str]:
    matrix = _confusion_lines(test["classes"], test["confusion"]) if "confusion" in test else []
    return [*test["verdict"], *matrix]


def _figures(model: Model, inputs: Array, targets: Array, training_targets: Array) -> dict[str, Any]:
    layout, predicted = model.layout, model.predict(inputs)
    if layout.classes:
        confusion = np.zeros((len(layout.classes), len(layout.classes)), int)
        np.add.at(confusion, (targets, predicted), 1)
        majority = np.bincount(training_targets).argmax()
        return {
            "accuracy": float((predicted == targets).mean()),
            "accuracy_interval": _wilson_interval(int(confusion.trace()), len(targets)),
            "baseline_accuracy": float((targets == majority).mean()),
            "baseline_class": layout.classes[majority],
            "classes": list(layout.classes),
            "confusion": confusion.tolist(),
        }
    actual = targets.astype(np.float64) * layout.target_scale + layout.target_mean
    squared_error = float(np.square(predicted - actual).mean())
    return {
        "rmse": squared_error**0.5,
        "mae": float(np.abs(predicted - actual).mean()),
        "r2": 1 - squared_error / float(actual.var()) if actual.min() < actual.max() else None,
        "baseline_rmse": float(np.square(actual - layout.target_mean).mean()) ** 0.5,
    }


def _verdict(test: dict[str, Any]) -> list[str]:
    if "rmse" in test:
        explained = "" if test["r2"] is None else f", R² {test['r2']:.3f}"
        return [
            f"Test error: root mean square {test['rmse']:.4g}, mean absolute {test['mae']:.4g}{explained}.",
            f"Always answering the mean gives a root mean square error of {test['baseline_rmse']:.4g}.",
        ]
    low, high = test["accuracy_interval"]
    return [
        f"Test accuracy: {test['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}).",
        f"Always answering {test['baseline_class']!r} gives {test['baseline_accuracy']:.1%}.",
    ]


def _confusion_lines(classes: list[str], confusion: list[list[int]]) -> list[str]:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = (Column(Text(name), justify="right") for name in classes)
    table = Table("actual \\ predicted", *headings, box=None, pad_edge=False)
    for name, counts in zip(classes, confusion, strict=True):
        table.add_row(Text(name), *map(str, counts))
    text = StringIO()
    Console(file=text, width=10_000, color_system=None).print(table)
    return text.getvalue().splitlines()


def _wilson_interval(right: int, rows: int) -> list[float]:
    z = 1.959964
    centre = (right + z**2 / 2) / (rows + z**2)
    reach = z * (right * (rows - right) / rows + z**2 / 4) ** 0.5 / (rows + z**2)
    return [max(centre - reach, 0.0), min(centre + reach, 1.0)]
