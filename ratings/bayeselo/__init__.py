"""Bayeselo's ratings, intervals and likelihood of superiority (LOS), fitted to convergence.

The model is Rao and Kupper's (1967), and the fit starts with Hunter's minorization-maximization (2004).
"""

from ratings.bayeselo.model import Model, Prediction
from ratings.bayeselo.options import Options
from ratings.bayeselo.rating import Rating, Ratings, rate
from ratings.bayeselo.solo import Estimate, Record, rate_against_fixed
from ratings.bayeselo.superiority import chance_stronger
from ratings.bayeselo.tallies import Tallies
from ratings.words import los_in_words

__all__ = [
    "Estimate",
    "Model",
    "Options",
    "Prediction",
    "Rating",
    "Ratings",
    "Record",
    "Tallies",
    "chance_stronger",
    "los_in_words",
    "rate",
    "rate_against_fixed",
]
