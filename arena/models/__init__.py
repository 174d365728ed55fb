"""The arena's tables, with those that live beside the code that they serve."""

from arena.jobs.models import Batch, JobRecord
from arena.jobs.processes import Process
from arena.models.bot import Bot, BotFile
from arena.models.human_game import HumanGame
from arena.models.person import Person
from arena.models.scale import Covariance, Match, Scale
from arena.models.standing import Record, Standing
from arena.models.token import Program, Token
from arena.models.tournament import Entry, RatingGauntlet, Tournament
from arena.models.upload import GamesFile, Upload
from arena.visitors.limits import Allowance

__all__ = [
    "Allowance",
    "Batch",
    "Bot",
    "BotFile",
    "Covariance",
    "Entry",
    "GamesFile",
    "HumanGame",
    "JobRecord",
    "Match",
    "Person",
    "Process",
    "Program",
    "RatingGauntlet",
    "Record",
    "Scale",
    "Standing",
    "Token",
    "Tournament",
    "Upload",
]
