"""A table with one game in each row, or the wins, draws and losses of one pair."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np

from ratings.bayeselo.arrays import Integers
from ratings.errors import InputError
from ratings.readers.ledger import NOBODY, Codes, Ledger
from ratings.readers.outcomes import DRAW, LOSS, WIN, outcome_of
from ratings.readers.source import clean
from ratings.readers.table import Row, Table

MAX_COUNT = 10**12

# Each column's accepted headings, best first, in lower case without spaces or punctuation.
_COLOURED = {
    "first": "white whitename whiteplayer first firstplayer firstmover",
    "second": "black blackname blackplayer second secondplayer secondmover",
}
_HEADINGS = {
    "first": f"{_COLOURED['first']} player1 playera p1 home player",
    "second": f"{_COLOURED['second']} player2 playerb p2 away opponent",
    "result": "result outcome winner score",
    "wins": "wins win won w whitewins firstwins",
    "draws": "draws draw drawn d ties",
    "losses": "losses loss lost l blackwins secondwins",
}
_TALLIES = {"wins": WIN, "draws": DRAW, "losses": LOSS}
_TOTALS = {"total", "totals", "sum"}
_BATCH_ROWS = 512


class ResultsTableReader:
    def __init__(self, blocks: Iterable[bytes], name: str, ledger: Ledger) -> None:
        self._table = Table(blocks, name, lambda cells: {"first", "second"} <= _find_columns(cells).keys())
        self._ledger = ledger
        self._columns = _find_columns(self._table.header)
        self._has_tallies = {"wins", "losses"} <= self._columns.keys()
        self._players = Codes(ledger.player)
        self._values = Codes(self._count if self._has_tallies else _outcome)
        self._check_header()

    def read(self) -> None:
        rows = self._table.untrimmed_rows()
        while batch := list(islice(rows, _BATCH_ROWS)):
            first, second = (self._players.of(self._cells(batch, side)) for side in ("first", "second"))
            if not self._has_tallies:
                self._ledger.add(first, second, self._read_values(batch, "result"))
                continue
            counted = np.ones(len(batch))
            for row in np.flatnonzero((first == NOBODY) | (second == NOBODY)):
                counted[row] = _TOTALS.isdisjoint(map(_plain, batch[row][1]))
            for column in _TALLIES.keys() & self._columns:
                outcomes = np.full(len(batch), _TALLIES[column])
                counts = self._read_values(batch, column) * counted
                self._ledger.add(first, second, outcomes, counts)

    def _check_header(self) -> None:
        header, columns = self._table.header, self._columns
        # Draws may be left out only if no column could be holding them under another name.
        complete = "draws" in columns or len(header) == 4 if self._has_tallies else "result" in columns
        if not complete or not {"first", "second"} <= columns.keys():
            raise InputError(
                f"{self._table.name} has no games: it needs PGN tags, or the columns white, black and "
                f"result, or white, black, wins, draws and losses; "
                f"its header is {', '.join(header)[:80]!r}"
            )
        headings = [_plain(cell) for cell in header]
        for place in columns.values():
            if headings.count(headings[place]) > 1:
                raise self._table.error(self._table.header_line, f"two columns are called {header[place]!r}")
        if headings[columns["first"]] not in _COLOURED["first"].split():
            self._ledger.notes.append(
                f"The column {header[columns['first']]!r} is taken to have moved first. "
                "If colours were mixed, set the advantage to 0."
            )

    def _cells(self, batch: list[Row], column: str) -> list[str]:
        place = self._columns[column]
        return [cells[place] for _, cells in batch]

    def _read_values(self, batch: list[Row], column: str) -> Integers:
        cells = self._cells(batch, column)
        try:
            return self._values.of(cells)
        except InputError as error:
            line = next(
                line for (line, _), cell in zip(batch, cells, strict=True) if cell not in self._values
            )
            raise self._table.error(line, str(error)) from None

    def _count(self, cell: str) -> int:
        text = clean(cell)
        if not text:
            self._ledger.notes.append("Empty cells among the counts are taken as 0.")
            return 0
        if re.fullmatch(r"[1-9]\d{0,2}\.000", text) and not self._table.decimal_comma:
            raise InputError(f"the count {text!r} is ambiguous; write it without a point")
        if re.fullmatch(r"[1-9]\d{0,2}([., ]\d{3})+", text):
            text = re.sub(r"\D", "", text)
        count = self._table.number(text)
        if count is None or not 0 <= count <= MAX_COUNT or count % 1:
            raise InputError(f"{text[:30]!r} is not a whole number of games from 0 to {MAX_COUNT:,}")
        return int(count)


def _outcome(cell: str) -> int:
    outcome = outcome_of(cell)
    if outcome is None:
        raise InputError(
            f"{cell[:30]!r} is not a result; write 1-0, 1/2-1/2, 0-1 or *, or the first player's 1, 0.5 or 0"
        )
    return outcome


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).lower())


def _find_columns(header: list[str]) -> dict[str, int]:
    plain = [_plain(cell) for cell in header]
    return {
        column: plain.index(heading)
        for column, headings in _HEADINGS.items()
        for heading in reversed(headings.split())
        if heading in plain
    }
