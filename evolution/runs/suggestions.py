"""A first draft of a recipe, for an operator to edit."""

from contextlib import suppress

from arena.models import Bot
from evolution.recipes import Recipe
from ratings.errors import InputError


def recipe_from_bot(bot: Bot) -> Recipe:
    """Go on from a bot: by the recipe that bred it, or else by one that suits any network."""
    start = {"start_from": bot.name}
    bred_by = bot.player.provenance.get("recipe")
    # An imported bot's provenance is whatever its file said.
    with suppress(InputError):
        if isinstance(bred_by, dict):
            return Recipe.from_data(bred_by).changed(start | {"problem.game": bot.game})
    problem = {"kind": "round-robin", "game": bot.game}
    return Recipe.from_data(start | {"algorithm": {"kind": "evolutionary-programming"}, "problem": problem})
