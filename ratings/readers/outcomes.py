"""The ways in which people write a game's result."""

import re
import unicodedata

WIN, DRAW, LOSS, UNFINISHED = range(4)

_SPELLINGS = {
    WIN: "1-0 1 white whitewins whitewon win first",
    DRAW: "1/2-1/2 0.5-0.5 1/2 0.5 .5 = draw drawn tie",
    LOSS: "0-1 0 black blackwins blackwon loss second",
    # Forfeits were never played, so they say nothing about strength.
    UNFINISHED: "* ? - 0-0 +/- -/+ -/- +-- --+ --- 1f-0f 0f-1f 0f-0f unfinished aborted",
}
_OUTCOMES = {"": UNFINISHED} | {word: kind for kind, words in _SPELLINGS.items() for word in words.split()}
_TYPOGRAPHY = str.maketrans("\u2044\u2013\u2014\u2212:,", "/----.", " ")


def outcome_of(text: str) -> int | None:
    """The result for the first mover, or None if the text is not a result."""
    plain = unicodedata.normalize("NFKC", text).strip().lower().translate(_TYPOGRAPHY)
    # Spreadsheets write 1 as 1.0, and 0.5 as 0.50.
    return _OUTCOMES.get(re.sub(r"\.0*$|(?<=\.5)0+$", "", plain[:40]))
