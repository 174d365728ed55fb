"""Games between players: schedules, the compiled game loop, openings and the exhaustive audit."""

from arena.matches.audit import losing_lines
from arena.matches.book import make_book
from arena.matches.openings import random_openings
from arena.matches.playing import play, record
from arena.matches.schedule import Schedule, gauntlet_schedule, round_robin_schedule

__all__ = [
    "Schedule",
    "gauntlet_schedule",
    "losing_lines",
    "make_book",
    "play",
    "random_openings",
    "record",
    "round_robin_schedule",
]
