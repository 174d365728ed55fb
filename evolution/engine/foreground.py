"""Running in this process, with checkpoints in a file."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

from arena.kernels.warmup import compile_game
from evolution.engine.bots import BOARD_VIEW
from evolution.engine.records import Champion
from evolution.engine.run import Run
from evolution.library import Library
from evolution.recipes import Recipe, RecipeError
from ratings.errors import InputError

# Checkpoints are at least this far apart, and further if they would take more than this share of the time.
CHECKPOINT_SECONDS = 1.0
CHECKPOINT_SHARE = 0.03
REUSED_BYTES = 30_000_000


@contextmanager
def prepared(run: Run) -> Iterator[None]:
    """Compile the run's game, and hold BLAS to one thread: how it splits a sum would change the result."""
    if run.problem.task.game:
        compile_game(run.problem.task.game.name)
    # Once glibc has freed so large a block, it keeps a generation's arrays rather than fault them in anew.
    np.empty(REUSED_BYTES, np.uint8)
    with threadpool_limits(1, user_api="blas"):
        yield


class CheckpointFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._due = perf_counter() + CHECKPOINT_SECONDS

    def resume(self, recipe: Recipe, library: Library | None = None) -> Run | None:
        """The saved run, steered to whatever the recipe now says; None if nothing is saved."""
        try:
            run = Run.from_checkpoint(self.path.read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None
        if recipe.generations < run.generation:
            raise RecipeError("generations", f"the checkpoint is already at generation {run.generation:,}.")
        # A reworded description, or a renamed file, is still the same recipe.
        recipe = recipe.changed({"name": run.recipe.name, "description": run.recipe.description})
        if recipe.start_from:
            recipe = recipe.changed({key: getattr(run.recipe.problem, key, False) for key in BOARD_VIEW})
        if recipe.values() != run.recipe.values():
            run.steer(recipe.values(), library=library)
        return run

    def save(self, run: Run) -> None:
        started = perf_counter()
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        try:
            draft.write_bytes(run.checkpoint())
            draft.replace(self.path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from None
        self._due = perf_counter() + max(CHECKPOINT_SECONDS, (perf_counter() - started) / CHECKPOINT_SHARE)

    def save_if_due(self, run: Run) -> None:
        if perf_counter() >= self._due:
            self.save(run)


def save_champion(champion: Champion, path: Path) -> None:
    try:
        path.write_text(json.dumps(champion.data, separators=(",", ":")) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
