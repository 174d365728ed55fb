"""What the parts share: a scratch folder, chance, made-up inputs, and sites to ask."""

import csv
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from arena.games import load_game
from arena.players import Cascade, Layered, Network, NTuple, Player, save_player
from benchmarks import meter
from benchmarks.features.site import Site
from tests.support.stack import Stack

CROWD = """
import json
from benchmarks.features.tour import make_site
print(json.dumps(make_site({people}, {seed})))
"""
COLOURS = np.array(["red", "green", "blue", "grey", "white", ""])


class Bench:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.seed, self.random = folder, seed, np.random.default_rng(seed)
        self._numbers = count()
        self._environment = Stack(folder / "commands").environment
        self.crowd = cache(self._crowd)

    def path(self, suffix: str = "") -> Path:
        return self.folder / f"file-{next(self._numbers)}{suffix}"

    def command(self, *arguments: object, text: str = "") -> meter.Cost:
        return meter.evoarena(*arguments, environment=self._environment, text=text)

    @contextmanager
    def site(self, people: int = 0) -> Iterator[Site]:
        """A running site with one worker: a new one, or one on which so many people have played."""
        with Site(self.path()) as site:
            if people:
                home, site.pages = self.crowd(people)
                shutil.copytree(home, site.home)
            site.open()
            yield site

    def _crowd(self, people: int) -> tuple[Path, dict[str, Any]]:
        stack = Stack(self.path())
        return stack.home, stack.python(CROWD.format(people=people, seed=self.seed))

    def randomised(self, shape: Network) -> Network:
        return shape.with_parameters(self.random.uniform(-1, 1, shape.parameter_count))

    def mixed_players(self, game_name: str, number: int) -> list[Player]:
        """Mostly layered networks of any shape, with cascades and n-tuples among them."""
        game, shapes = load_game(game_name), list[Network]()
        for kind in self.random.integers(6, size=number):
            hidden = self.random.integers(1, 41, self.random.integers(1, 4)).tolist()
            if kind == 0:
                shapes.append(NTuple.zeros(game, game.tuple_layouts["pairs"]))
            elif kind == 1:
                shapes.append(Cascade.zeros(game.inputs, hidden[0], 1))
            else:
                shapes.append(Layered.zeros((game.inputs, *hidden, 1)))
        return [Player(game_name, self.randomised(shape)) for shape in shapes]

    def saved(self, player: Player) -> Path:
        path = self.path(".json")
        save_player(player, path)
        return path

    def examples(self, rows: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows of twelve numbers, and a class of three that depends on them, though not linearly."""
        values = self.random.normal(size=(rows, 12))
        return values, np.digitize(values[:, 0] * values[:, 1] + values[:, 2], [-0.5, 0.5])

    def table(self, rows: int) -> Path:
        """The examples as a CSV file, with a category that has gaps. The target is `kind`."""
        (values, classes), path = self.examples(rows), self.path(".csv")
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*(f"x{number}" for number in range(12)), "colour", "kind"])
            kinds = np.array(["low", "middle", "high"])[classes]
            writer.writerows(
                zip(*values.T.round(4).tolist(), self.random.choice(COLOURS, rows), kinds, strict=True)
            )
        return path
