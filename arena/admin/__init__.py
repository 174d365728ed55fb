"""Importing these registers their admin pages."""

from arena.admin import bot, jobs, people, tokens, tournament

__all__ = ["bot", "jobs", "people", "tokens", "tournament"]
