"""The likelihood of superiority: the chance that one player is really the stronger of two."""

import math

import numpy as np

from ratings.bayeselo.arrays import Floats


def chance_stronger(gap: float, deviation: float) -> float:
    """From a rating gap and its standard deviation: for independent ratings, the hypotenuse of theirs."""
    if deviation == 0:
        return 0.5 if gap == 0 else float(gap > 0)
    return math.erfc(-gap / deviation / math.sqrt(2)) / 2


def chances_stronger(elos: Floats, covariance: Floats) -> Floats:
    """`chance_stronger` for every row against every column."""
    from scipy.special import ndtr  # Slow to import, and a plain table does not need it.

    variances = covariance.diagonal()
    deviations = np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariance, 1e-30))
    return np.asarray(ndtr((elos[:, None] - elos) / deviations))
