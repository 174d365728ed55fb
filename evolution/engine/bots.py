"""Whether an existing bot can join a run."""

from arena.players import Network, Player
from evolution.recipes import Recipe
from ratings.errors import InputError

# A bot's weights mean nothing under other values of these, so a run that starts from a bot takes its own.
BOARD_VIEW = ("symmetric", "fixed_colours")


def game_of(recipe: Recipe) -> str:
    game: str | None = recipe.values().get("problem.game")
    if game is None:
        raise InputError("Only a run on a game can take in a bot.")
    return game


def network_of(player: Player, recipe: Recipe) -> Network:
    name = player.name or "The bot"
    if player.game != game_of(recipe):
        raise InputError(f"{name} plays {player.game}, not {game_of(recipe)}.")
    if not player.network.parameters.size:
        raise InputError(f"{name} has no weights to evolve.")
    if differences := differences_in_view(player, recipe):
        raise InputError(f"{name} sees the board differently from this run: see {', '.join(differences)}.")
    return player.network


def differences_in_view(player: Player, recipe: Recipe) -> dict[str, bool]:
    view = {key: getattr(player, key) for key in BOARD_VIEW}
    return {key: value for key, value in view.items() if value != getattr(recipe.problem, key, False)}
