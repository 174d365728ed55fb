"""A CSV file as named columns, each of which can be read as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from unicodedata import normalize

import numpy as np
from numpy.dtypes import StringDType

from evolution.types import Array
from ratings.errors import InputError
from ratings.readers.source import Source, clean
from ratings.readers.table import Table, read_table

MAX_BYTES = 100_000_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 2000
CHUNK_CELLS = 100_000
# The ways of writing "no value", in lower case.
MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
# These can name a category, but among numbers they too are gaps.
MISSING_NUMBERS = MISSING | {"-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "none", "missing", "unknown"}
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_ACCOUNTING_MINUS = re.compile(r"^\((.+)\)$|^(.+)-$")
_CURRENCY = re.compile(r"\s*[$€£¥]\s*")


def name_key(name: str) -> str:
    """What is left of a column's name without its letter case and the way its words are joined."""
    return " ".join(name.casefold().replace("_", " ").split())


def number_text(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)


@dataclass(frozen=True)
class Column:
    name: str
    cells: Array
    lines: Array
    table: Table

    @cached_property
    def readings(self) -> Array:
        """Each cell's number. NaN stands for a gap, and infinity for text that is no number."""
        # Most columns are plain numbers, which numpy reads at once. It would take the code 1_2 for twelve.
        unusual = "_." if self.table.decimal_comma else "_"
        if all((np.strings.find(self.cells, mark) < 0).all() for mark in unusual):
            cells = np.strings.replace(self.cells, ",", ".") if self.table.decimal_comma else self.cells
            with suppress(ValueError):
                gaps = (cells == "") | (cells == "NA")
                values = (np.where(gaps, "nan", cells) if gaps.any() else cells).astype(np.float64)
                return np.where(np.isinf(values), np.inf, values)
        texts, codes = self._distinct
        return np.array([self._reading(text) for text in texts], np.float64)[codes]

    def numbers(self, remedy: str = "correct it or leave it empty") -> Array:
        """NaN where a value is missing. Text is an error."""
        if len(strays := np.flatnonzero(np.isinf(self.readings))):
            raise self.error(strays[0], f"is not a number, unlike the rest of the column; {remedy}")
        if len(huge := np.flatnonzero(np.abs(self.readings) > 1e100)):
            raise self.error(huge[0], "is too large a number")
        return self.readings

    @cached_property
    def categories(self) -> tuple[list[str], Array]:
        """The distinct values, sorted and in their commonest spellings, and each row's. A gap is ""."""
        texts, codes = self._distinct
        keys = [self._category_key(text) for text in texts]
        uses: Counter[tuple[str, str]] = Counter()
        for key, text, count in zip(keys, texts, np.bincount(codes).tolist(), strict=True):
            uses[key, text if key == category_key(text) and key else key] += count
        labels = dict(sorted(uses, key=lambda spelling: (uses[spelling], spelling)))
        order = {key: place for place, key in enumerate(sorted(labels, key=_numbers_first))}
        return [labels[key] for key in order], np.array([order[key] for key in keys], np.intp)[codes]

    def error(self, row: int, problem: str) -> InputError:
        value = clean(self.cells[row])[:60]
        return self.table.error(int(self.lines[row]), f"{value!r} in column {self.name!r} {problem}")

    @cached_property
    def _distinct(self) -> tuple[list[str], Array]:
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in self.cells.tolist()], np.intp)
        return [clean(text) for text in seen], codes

    def _reading(self, text: str) -> float:
        if text.casefold() in MISSING_NUMBERS:
            return np.nan
        bare = _ACCOUNTING_MINUS.sub(r"-\1\2", _CURRENCY.sub("", text.translate(_FULL_WIDTH)))
        value = self.table.number(bare.removesuffix("%"))
        return np.inf if value is None else value / 100 if bare.endswith("%") else value

    def _category_key(self, text: str) -> str:
        if text.casefold() in MISSING:
            return ""
        value = self.table.number(text)
        return category_key(text) if value is None or abs(value) >= 1e15 else number_text(value)


def category_key(label: str) -> str:
    """What is left of a value without its letter case, its spacing and a final full stop."""
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".") or label


def _numbers_first(key: str) -> tuple[float, str]:
    return (int(key) if re.fullmatch(r"-?[0-9]{1,15}", key) else np.inf), key


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[Column]

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def __getitem__(self, name: str) -> Column:
        found = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if name_key(column.name) == name_key(name)
        ]
        if len(found) > 1:
            raise InputError(f"{self.name} has {len(found)} columns named {name!r}; rename all but one")
        if not found:
            names = [column.name for column in self.columns]
            close = get_close_matches(name, names, n=1, cutoff=0.8)
            listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
            hint = f"Did you mean {close[0]!r}?" if close else f"Its columns are: {listed}"
            raise InputError(f"{self.name} has no column named {name!r}. {hint}")
        return found[0]


def read_sheet(source: Source, expected: Collection[str], name: str | None = None) -> Sheet:
    """The header is the first row that holds the expected names."""
    keys = {name_key(each) for each in expected}

    def is_header(cells: list[str]) -> bool:
        return keys <= {name_key(cell) for cell in cells} and (len(keys) > 1 or sum(map(bool, cells)) > 1)

    table = read_table(source, name, is_header=is_header, max_bytes=MAX_BYTES)
    width = len(table.header)
    if width > MAX_COLUMNS:
        raise InputError(f"{table.name} has {width:,} columns; the limit is {MAX_COLUMNS:,}")
    rows, lines = table.untrimmed_rows(), list[int]()
    chunks = []
    while chunk := list(islice(rows, CHUNK_CELLS // width)):
        lines += [line for line, _ in chunk]
        if len(lines) * width > MAX_CELLS:
            raise InputError(f"{table.name} is too large: the limit is {MAX_CELLS:,} cells")
        chunks.append(np.array([cells for _, cells in chunk], StringDType()))
    if not chunks:
        raise InputError(f"{table.name} has no rows below its header")
    cells, line_numbers = np.concatenate(chunks), np.array(lines)
    columns = [
        Column(title, cells[:, place], line_numbers, table) for place, title in enumerate(table.header)
    ]
    return Sheet(table.name, columns)
