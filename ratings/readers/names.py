"""Players' names: those that name nobody, those that look alike, and those merged on request."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from ratings.errors import InputError
from ratings.readers.source import clean

_PLACEHOLDERS = {"", "n.n.", "n/a", "unknown", "bye"}
# A mark between two digits is kept: versions 1.5 and 15 are different players.
_MARKS = re.compile(r"(?<!\d)[\s_.,'\u2019-]|[\s_.,'\u2019-](?!\d)|[\u0300-\u036f\u200b-\u200f]")


def is_placeholder(name: str) -> bool:
    return name.strip("?*- ").lower() in _PLACEHOLDERS


def similar_names(names: Iterable[str]) -> list[list[str]]:
    """Sets of names that differ only in case, accents, spacing, punctuation or "Last, First" order."""
    alike = defaultdict(list)
    for name in names:
        last, _, first = unicodedata.normalize("NFKD", name).casefold().partition(", ")
        alike[re.sub(r"[\s_-]", ".", _MARKS.sub("", first + last))].append(name)
    return sorted(sorted(group) for group in alike.values() if len(group) > 1)


def resolve_aliases(aliases: Mapping[str, str]) -> dict[str, str]:
    """Follows chains, so that each name maps straight to its final one."""
    steps = {clean(old): clean(new) for old, new in aliases.items() if clean(old) != clean(new)}
    resolved = {}
    for old, new in steps.items():
        seen = {old}
        while new in steps:
            if new in seen:
                raise InputError(f"the aliases of {old!r} run in a circle")
            seen.add(new)
            new = steps[new]
        resolved[old] = new
    return resolved
