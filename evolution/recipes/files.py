"""Recipes as text: TOML files, presets and KEY=VALUE assignments."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli_w

from evolution.recipes.schema import Recipe
from ratings.errors import InputError

MAX_RECIPE_BYTES = 64_000


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def load_recipe(source: str | Path) -> Recipe:
    """A preset by its name, or a TOML file."""
    path = presets().get(str(source), Path(source))
    try:
        with path.open("rb") as file:
            content = file.read(MAX_RECIPE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{source} is not a file or a preset. Presets: {', '.join(presets())}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    return parse_recipe(content, name=path.stem[:80])


def parse_recipe(text: str | bytes, name: str = "custom") -> Recipe:
    """A recipe from TOML. `name` is used unless the text gives one."""
    if len(text) > MAX_RECIPE_BYTES:
        raise InputError(f"A recipe may have at most {MAX_RECIPE_BYTES:,} bytes.")
    try:
        data = tomllib.loads(text if isinstance(text, str) else text.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("The recipe is not UTF-8 text, which TOML requires.") from None
    except RecursionError:
        raise InputError("The recipe is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"The recipe is not valid TOML: {error}.") from None
    return Recipe.from_data({"name": name} | data)


def to_toml(recipe: Recipe) -> str:
    return tomli_w.dumps(_without_unset(recipe.to_data()))


def _without_unset(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null, so an optional setting must have None as its default."""
    return {
        key: _without_unset(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value is not None
    }


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Changes for `Recipe.changed` from KEY=VALUE strings. An empty value unsets an optional setting."""
    changes: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise InputError(f"Write a setting as KEY=VALUE, not {assignment!r}.")
        changes[key] = text or None
    return changes
