"""Which recipes an experiment compares."""

import shlex
from collections.abc import Callable, Sequence

from evolution.recipes import Recipe, load_recipe, parse_assignments
from ratings.errors import InputError

MAX_RECIPES = 8
MAX_SEEDS = 200


def parse_variant(line: str, load: Callable[[str], Recipe] = load_recipe) -> Recipe:
    """A recipe and changes to it, as in `parity-ccga bits=8`. The whole line becomes its name."""
    try:
        source, *assignments = shlex.split(line)
    except ValueError:
        raise InputError(f"Write a recipe and then its changes as KEY=VALUE, not {line!r}.") from None
    recipe = load(source)
    name = " ".join([recipe.name, *assignments])[:80]
    return recipe.changed({"name": name} | parse_assignments(assignments))


def check_plan(recipes: Sequence[Recipe]) -> None:
    if not 1 <= len(recipes) <= MAX_RECIPES:
        raise InputError(f"An experiment has 1 to {MAX_RECIPES} recipes, not {len(recipes)}.")
    names = [recipe.name for recipe in recipes]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two recipes are called {repeated[0]!r}. Tell them apart with name=…")
