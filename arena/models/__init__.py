"""Importing this package registers the models of each of its modules."""

import importlib
import pkgutil

from arena.models.bot import Bot, BotFile

__all__ = ["Bot", "BotFile"]

for module in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(module.name)
