"""From a user's table to training, validation and test rows."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from evolution.data.columns import Column, Sheet, name_key
from evolution.data.features import Category, Number
from evolution.data.model import Layout
from evolution.settings import Settings, setting
from evolution.types import Array, State
from ratings.errors import InputError

MIN_ROWS = 10
MAX_CLASSES = 100
MAX_INPUTS = 2000
MAX_VALUES = 20_000_000
# Whole numbers with no more distinct values than this are taken for classes.
MAX_NUMBERED_CLASSES = 12
# A column with at least this share of numbers is one of numbers, and text in it is a mistake.
NUMERIC_SHARE = 0.8
PARTS = ("training", "validation", "test")
_IDENTIFIER = re.compile(r"|#|(.* )?(id|index|no\.?)|row( ?(number|names?))?|unnamed: \d+")


class PreparationSettings(Settings):
    target: str = setting("", "The name of the column to predict.")
    task: Literal["auto", "classify", "regress"] = setting(
        "auto", f"Auto classifies text, and whole numbers with up to {MAX_NUMBERED_CLASSES} values."
    )
    ignore: tuple[str, ...] = setting((), "Columns to leave out.", max_length=2000)
    categorical: tuple[str, ...] = setting(
        (), "Columns to read as categories although they hold numbers.", max_length=2000
    )
    validation_share: float = setting(
        0.2, "The share of the rows, test rows aside, on which the network is chosen.", ge=0, le=0.5
    )
    test_share: float = setting(0.2, "The share of the rows kept for the final report alone.", ge=0, le=0.5)
    split_seed: int = setting(0, "The same seed gives the same split, whatever the run's.", ge=0, lt=2**63)


def prepare(sheet: Sheet, settings: PreparationSettings) -> State:
    """Plain data: the `layout`, the inputs and targets of each part, and `notes` for the user."""
    target, notes = sheet[settings.target], list[str]()
    classes, targets = _read_target(target, settings, notes)
    usable = np.flatnonzero(targets >= 0 if classes else ~np.isnan(targets))
    if skipped := len(sheet) - len(usable):
        notes.append(f"Left out {skipped:,} of {len(sheet):,} rows, whose {target.name!r} is missing.")
    if len(usable) < MIN_ROWS:
        raise InputError(f"{sheet.name} has {len(usable)} rows with a target; at least {MIN_ROWS} are needed")
    parts = [usable[part] for part in split(targets[usable], settings)]
    features = _learn_features(sheet, parts[0], settings, notes)
    layout = with_target(
        Layout(features=tuple(features), target=target.name, classes=classes), targets[parts[0]]
    )
    if layout.inputs > MAX_INPUTS or layout.inputs * len(sheet) > MAX_VALUES:
        raise InputError(
            f"{sheet.name} gives {len(sheet):,} rows of {layout.inputs:,} inputs; the limits are "
            f"{MAX_INPUTS:,} inputs and {MAX_VALUES:,} values. Ignore the columns with the most categories"
        )
    return examples(layout, layout.read(sheet), targets, parts) | {"notes": notes}


def split(targets: Array, settings: PreparationSettings) -> list[Array]:
    """The rows of each part. Classes keep their proportions, and each has a training row."""
    # Chance belongs to rows, so that renaming a class does not change the split.
    order, rounding = np.random.default_rng(settings.split_seed).random((2, len(targets)))
    groups = np.zeros(len(targets), np.intp) if targets.dtype.kind == "f" else targets
    validation_share = settings.validation_share * (1 - settings.test_share)
    part = np.zeros(len(targets), np.intp)
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        rows = rows[order[rows].argsort()]
        # Rounding at random keeps the shares right when there are many small classes.
        edges = np.array([settings.test_share, settings.test_share + validation_share]) * len(rows)
        tested, held = (edges + rounding[rows[0]]).astype(int).clip(max=len(rows) - 1)
        part[rows[:tested]], part[rows[tested:held]] = 2, 1
    return [np.flatnonzero(part == number) for number in range(len(PARTS))]


def with_target(layout: Layout, training_targets: Array) -> Layout:
    if layout.classes:
        return layout
    scaling = Number.learn(layout.target, training_targets)
    return layout.model_copy(update={"target_mean": scaling.mean, "target_scale": scaling.scale})


def examples(layout: Layout, inputs: Array, targets: Array, parts: Sequence[Array]) -> State:
    if not layout.classes:
        targets = ((targets - layout.target_mean) / layout.target_scale).clip(-1e6, 1e6).astype(np.float32)
    return {"layout": layout.model_dump(mode="json"), "notes": []} | {
        name: {"inputs": inputs[rows], "targets": targets[rows]}
        for name, rows in zip(PARTS, parts, strict=True)
    }


def _read_target(
    column: Column, settings: PreparationSettings, notes: list[str]
) -> tuple[tuple[str, ...] | None, Array]:
    """The classes and each row's, -1 for a gap; or None and each row's value."""
    where = f"the target column {column.name!r} of {column.table.name}"
    if settings.task == "regress" or (settings.task == "auto" and _is_quantity(column)):
        values = column.numbers("correct it, or set task to classify")
        if len(np.unique(values[~np.isnan(values)])) < 2:
            raise InputError(f"{where} does not vary, so there is nothing to learn")
        return None, values
    labels, codes = column.categories
    classes = tuple(filter(None, labels))
    if not classes:
        raise InputError(f"{where} is empty")
    if len(classes) == 1:
        raise InputError(f"{where} has a single class, {classes[0]!r}; a classifier needs two or more")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"{where} has {len(classes):,} classes; the limit is {MAX_CLASSES}")
    targets = Category(name=column.name, values=classes).places(column)
    if lone := [
        label for label, count in zip(labels, np.bincount(codes), strict=True) if label and count == 1
    ]:
        notes.append(f"These classes have one row each, and may be mistakes: {', '.join(lone)}.")
    return classes, targets


def _is_quantity(column: Column) -> bool:
    values = np.unique(column.readings[np.isfinite(column.readings)])
    varied = len(values) > MAX_NUMBERED_CLASSES or (len(values) > 2 and (values % 1).any())
    return bool(varied) and _holds_numbers(column.readings)


def _holds_numbers(readings: Array) -> bool:
    numbers, texts = np.isfinite(readings).sum(), np.isinf(readings).sum()
    return bool(numbers and numbers >= NUMERIC_SHARE * (numbers + texts))


def _learn_features(
    sheet: Sheet, rows: Array, settings: PreparationSettings, notes: list[str]
) -> list[Number | Category]:
    """In the order of their names, so that moving a column changes nothing."""
    unwanted = {sheet[name].name for name in (settings.target, *settings.ignore)}
    categorical = {sheet[name].name for name in settings.categorical}
    features: list[Number | Category] = []
    for place, column in enumerate(sheet.columns, 1):
        if column.name in unwanted:
            continue
        feature = _learn_feature(column, rows, categorical=column.name in categorical)
        if isinstance(feature, str):
            if (column.cells != "").any() or column.name:
                notes.append(f"Left out column {repr(column.name) if column.name else place}: {feature}.")
        elif sheet[column.name] is column:
            features.append(feature)
    if not features:
        raise InputError(" ".join([f"{sheet.name} has no column to learn from besides the target.", *notes]))
    return sorted(features, key=lambda feature: name_key(feature.name))


def _learn_feature(column: Column, rows: Array, *, categorical: bool) -> Number | Category | str:
    """The feature, or the reason that the column gives none."""
    if not column.name:
        return "it has no name"
    if not categorical and _holds_numbers(column.readings[rows]):
        values = column.numbers("correct it, leave it empty, or list the column as categorical")[rows]
        distinct = len(np.unique(values))
        if distinct == 1:
            return "it does not vary"
        if distinct == len(rows) and not (values % 1).any() and _is_identifier(column.name):
            return "it numbers the rows"
        return Number.learn(column.name, values)
    distinct = len(np.unique(column.categories[1][rows]))
    if distinct == 1:
        return "it does not vary"
    category = Category.learn(column, rows)
    if category is None or (distinct > len(rows) / 2 and not categorical):
        return "it is text that differs in most rows"
    return category


def _is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name_key(name))) or name.endswith(("Id", "ID"))
