"""How a column becomes a network's inputs. It is learnt from the training rows alone."""

from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from evolution.data.columns import Column, category_key
from evolution.types import Array

MAX_CATEGORIES = 100
# Standard deviations beyond which a value counts no further, so that a network's sums stay finite.
MAX_DEVIATION = 1e6


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Number(Record):
    """One standardised input. A gap gets the mean, and sets a second input if training had gaps too."""

    kind: Literal["number"] = "number"
    name: str
    mean: float = 0.0
    scale: float = Field(default=1.0, gt=0)
    marks_gaps: bool = False

    @classmethod
    def learn(cls, name: str, values: Array) -> Self:
        known = values[~np.isnan(values)].astype(np.float64)
        if not len(known):
            return cls(name=name)
        scale = float(known.std()) if known.min() < known.max() else 1.0
        return cls(
            name=name, mean=float(known.mean()), scale=scale or 1.0, marks_gaps=len(known) < len(values)
        )

    @property
    def width(self) -> int:
        return 1 + self.marks_gaps

    def inputs(self, values: Array) -> Array:
        gaps = np.isnan(values)
        scaled = (values.astype(np.float64) - self.mean) / self.scale
        scaled = np.where(gaps, 0, scaled).clip(-MAX_DEVIATION, MAX_DEVIATION)
        return np.column_stack([scaled, gaps][: self.width]).astype(np.float32)

    def read(self, column: Column) -> Array:
        return self.inputs(column.numbers())


class Category(Record):
    """One input for each value, of which "" is a gap. Any other value sets none of them."""

    kind: Literal["category"] = "category"
    name: str
    values: tuple[str, ...] = Field(min_length=1)

    @classmethod
    def learn(cls, column: Column, rows: Array) -> Self | None:
        """The commonest values. One that occurs once could only be memorised."""
        labels, codes = column.categories
        counts = np.bincount(codes[rows], minlength=len(labels))
        commonest = np.sort(np.argsort(-counts, kind="stable")[:MAX_CATEGORIES])
        values = tuple(labels[code] for code in commonest if counts[code] > 1)
        return cls(name=column.name, values=values) if values else None

    @property
    def width(self) -> int:
        return len(self.values)

    def places(self, column: Column) -> Array:
        """Each row's position among the values, or -1."""
        labels, codes = column.categories
        known = {category_key(value): place for place, value in enumerate(self.values)}
        return np.array([known.get(category_key(label), -1) for label in labels])[codes]

    def read(self, column: Column) -> Array:
        inputs: Array = (self.places(column)[:, None] == np.arange(self.width)).astype(np.float32)
        return inputs


Feature: TypeAlias = Annotated[Number | Category, Field(discriminator="kind")]
