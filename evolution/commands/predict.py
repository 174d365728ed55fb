"""`predict`: a saved classifier or regressor, applied to new rows."""

import json
import re
import sys
from itertools import chain
from pathlib import Path
from typing import Any

import click

from evolution.data.columns import Sheet, read_sheet
from evolution.data.features import Category
from evolution.data.model import Model, load_model
from ratings.errors import InputError
from ratings.readers.source import clean
from ratings.spreadsheet import csv_lines

FILE = click.Path(dir_okay=False, path_type=Path)
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")


@click.command()
@click.argument("model_file", metavar="MODEL", type=FILE)
@click.argument("table", metavar="CSV")
@click.option(
    "--keep", multiple=True, metavar="COLUMN", help="Copy this column, such as an id, to the output."
)
@click.option("--probabilities", is_flag=True, help="Add the chance of each class.")
@click.option("--out", type=FILE, help="Write to this file instead of standard output.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON instead of CSV.")
def command(
    model_file: Path, table: str, keep: tuple[str, ...], probabilities: bool, out: Path | None, as_json: bool
) -> None:
    """Apply MODEL, written by `evolve --out`, to each row of CSV (- for standard input).

    Columns are matched by name, and those that the model does not use are passed over.
    """
    model = load_model(model_file)
    layout = model.layout
    if probabilities and not layout.classes:
        raise InputError(f"{model_file} is a regressor, so it has no probabilities.")
    if (
        out
        and out.exists()
        and any(Path(path).exists() and out.samefile(path) for path in (model_file, table))
    ):
        raise InputError(f"--out would overwrite the input {out}.")
    names = [feature.name for feature in layout.features]
    sheet = (
        read_sheet(sys.stdin.buffer, names, "standard input") if table == "-" else read_sheet(table, names)
    )
    inputs = layout.read(sheet)
    _warn_of_new_values(model, sheet)

    kept = {sheet[name].name: [clean(cell) for cell in sheet[name].cells.tolist()] for name in keep}
    predictions: list[Any] = model.predict(inputs).tolist()
    if layout.classes:
        labels = layout.classes if as_json else [_cell(label) for label in layout.classes]
        predictions = [labels[number] for number in predictions]
    chances: dict[str, list[float]] = {}
    if probabilities and layout.classes:
        chances = dict(zip(layout.classes, model.probabilities(inputs).round(6).T.tolist(), strict=True))

    if as_json:
        extras = {key: value for key, value in (("probabilities", chances), ("columns", kept)) if value}
        lines = iter([json.dumps({"target": layout.target, "predictions": predictions} | extras) + "\n"])
    else:
        header = [*kept, f"predicted {layout.target}", *(f"P({name})" for name in chances)]
        columns = [*(map(_cell, column) for column in kept.values()), predictions, *chances.values()]
        lines = csv_lines(chain([header], zip(*columns, strict=True)))
    try:
        with click.open_file(out or "-", "w", encoding="utf-8") as file:
            file.writelines(lines)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None


def _cell(text: str) -> str | int:
    """A class such as -1 stays a number. As text, it would be guarded as if it were a formula."""
    return int(text) if WHOLE_NUMBER.fullmatch(text) else text


def _warn_of_new_values(model: Model, sheet: Sheet) -> None:
    for feature in model.layout.features:
        if isinstance(feature, Category):
            column = sheet[feature.name]
            (new,) = (feature.places(column) < 0).nonzero()
            if len(new):
                problem = (
                    f"is not a value that the model knows; rows predicted without this column: {len(new):,}"
                )
                click.echo(f"Note: {column.error(new[0], problem)}", err=True)
