"""The running count of games. Its memory follows the number of pairs, not of games."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ratings.bayeselo.arrays import Floats, Integers, distinct, sums
from ratings.bayeselo.tallies import Tallies
from ratings.errors import InputError
from ratings.readers.names import is_placeholder, resolve_aliases
from ratings.readers.outcomes import DRAW, LOSS, UNFINISHED, WIN
from ratings.readers.source import clean

MAX_PLAYERS = 1_000_000
MAX_NAME_LENGTH = 500
NOBODY = -1

_LEAST_BACKLOG = 500_000

Text = TypeVar("Text", str, bytes)


@dataclass(frozen=True)
class Limits:
    """For all the files of one reading together."""

    unpacked_bytes: float = math.inf
    players: int = MAX_PLAYERS
    #: Pairs that met, each colour order counted apart.
    pairs: float = math.inf
    #: Processor time. A file can be made that is far slower to read than its size suggests.
    seconds: float = math.inf


class Codes(dict[Text, int]):
    """Numbers for raw text, each worked out once."""

    def __init__(self, work_out: Callable[[Text], int]) -> None:
        self._work_out: Callable[[Text], int] = work_out

    def __missing__(self, text: Text) -> int:
        code = self[text] = self._work_out(text)
        return code

    def of(self, texts: Iterable[Text]) -> Integers:
        return np.fromiter(map(self.__getitem__, texts), np.int64)


class Ledger:
    def __init__(self, aliases: Mapping[str, str], limits: Limits) -> None:
        #: Every game met, counted or not.
        self.games_seen = 0
        self.skipped: Counter[str] = Counter()
        self.notes: list[str] = []
        self._aliases = resolve_aliases(aliases)
        self._unused_aliases = set(self._aliases) - {clean(new) for new in aliases.values()}
        self._limits = limits
        self._max_players = min(limits.players, MAX_PLAYERS)
        self._bytes_read = 0
        self._deadline = time.thread_time() + limits.seconds
        self._players: dict[str, int] = {}
        self._keys: list[Integers] = [np.empty(0, np.int64)]
        self._counts: list[Floats] = [np.empty(0)]
        self._backlog = 0

    def metered(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self._bytes_read += len(block)
            if self._bytes_read > self._limits.unpacked_bytes:
                megabytes = self._limits.unpacked_bytes / 1e6
                raise InputError(f"there is too much to read: the limit is {megabytes:,g} MB, unpacked")
            if time.thread_time() > self._deadline:
                raise InputError(f"reading takes too long: the limit is {self._limits.seconds:g} seconds")
            yield block

    def player(self, name: str) -> int:
        name = clean(name)
        self._unused_aliases.discard(name)
        name = self._aliases.get(name, name)
        if is_placeholder(name):
            return NOBODY
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"the name {name[:30]!r}... is longer than {MAX_NAME_LENGTH} characters")
        number = self._players.setdefault(name, len(self._players))
        if number >= self._max_players:
            raise InputError(f"there are too many players: the limit is {self._max_players:,}")
        return number

    def add(
        self, first: Integers, second: Integers, outcomes: Integers, counts: Floats | None = None
    ) -> None:
        """One game for each entry, or as many as `counts` says."""
        counts = np.ones(len(first)) if counts is None else counts
        self.games_seen += int(counts.sum())
        counted = np.ones(len(first), bool)
        for reason, applies in (
            ("unfinished", outcomes == UNFINISHED),
            ("unnamed", (first == NOBODY) | (second == NOBODY)),
            ("self_play", first == second),
        ):
            self.skipped[reason] += int(counts[counted & applies].sum())
            counted &= ~applies
        self._keys.append(((first * MAX_PLAYERS + second) * 4 + outcomes)[counted])
        self._counts.append(counts[counted])
        self._backlog += len(first)
        if self._backlog > max(_LEAST_BACKLOG, 2 * len(self._keys[0])):
            keys, key_of = distinct(np.concatenate(self._keys))
            self._keys, self._counts = (
                [keys],
                [sums(key_of, np.concatenate(self._counts))],
            )
            self._backlog = 0
            self._check_pairs(int(np.count_nonzero(np.diff(keys >> 2))) + 1)

    def tallies(self) -> Tallies:
        if self._unused_aliases:
            raise InputError(f"the alias {min(self._unused_aliases)!r} matches no player")
        keys, counts = np.concatenate(self._keys), np.concatenate(self._counts)
        pairs, outcomes = keys >> 2, keys & 3
        first = pairs // MAX_PLAYERS
        columns = (counts * (outcomes == outcome) for outcome in (WIN, DRAW, LOSS))
        tallies = Tallies.from_counts(list(self._players), first, pairs - first * MAX_PLAYERS, *columns)
        self._check_pairs(len(tallies.first))
        return tallies

    def _check_pairs(self, pairs: int) -> None:
        if pairs > self._limits.pairs:
            raise InputError(f"too many different pairs met: the limit is {self._limits.pairs:,}")
