"""The kinds of array that the fit passes around, and how it groups their entries."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def sums(bins: Integers, values: Floats, length: int = 0) -> Floats:
    """The total of the values in each bin."""
    return np.bincount(bins, values, length).astype(np.float64, copy=False)


def distinct(keys: Integers) -> tuple[Integers, Integers]:
    """`np.unique(keys, return_inverse=True)` for keys from zero up, at a fraction of its time."""
    place_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits > 63:
        return np.unique(keys, return_inverse=True)
    # A plain sort is vectorised and an argsort is barely so. Each key therefore carries its own place.
    packed = keys << place_bits
    packed |= np.arange(len(keys))
    packed.sort()
    ordered = packed >> place_bits
    is_new = np.ones(len(keys), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    packed &= (1 << place_bits) - 1
    inverse = np.empty_like(keys)
    inverse[packed] = np.cumsum(is_new) - 1
    return ordered[is_new], inverse
