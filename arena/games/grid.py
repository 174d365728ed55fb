"""Geometry shared by games on a rectangle. Cells are numbered row by row from the top left."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

Cells = tuple[int, ...]


@dataclass(frozen=True)
class Grid:
    rows: int
    columns: int

    def name(self, cell: int) -> str:
        return f"{chr(ord('a') + cell % self.columns)}{cell // self.columns + 1}"

    def lines(self, length: int) -> tuple[Cells, ...]:
        """Every straight run of `length` cells."""
        steps = ((0, 1), (1, 0), (1, 1), (1, -1))
        return self.placements([(down * k, right * k) for k in range(length)] for down, right in steps)

    def blocks(self, height: int, width: int) -> tuple[Cells, ...]:
        return self.placements([[(row, column) for row in range(height) for column in range(width)]])

    def placements(self, shapes: Iterable[list[tuple[int, int]]]) -> tuple[Cells, ...]:
        """Every way to lay each shape, given as (down, right) offsets, on the board."""
        return tuple(
            tuple((row + down) * self.columns + column + right for down, right in shape)
            for shape in shapes
            for row in range(self.rows)
            for column in range(self.columns)
            if all(
                0 <= row + down < self.rows and 0 <= column + right < self.columns for down, right in shape
            )
        )

    def tuple_layouts(self, line: int) -> dict[str, tuple[Cells, ...]]:
        """The usual n-tuples, for a game where runs of `line` cells matter."""
        return {
            "cells": self.blocks(1, 1),
            "pairs": self.lines(2),
            "triples": self.lines(3),
            "lines": self.lines(line),
            "squares": self.blocks(2, 2),
            "blocks": self.blocks(2, 3) + self.blocks(3, 2),
        }

    def mirrors(self) -> tuple[Cells, ...]:
        """The board, and its image from right to left."""
        return self._orientations()[:2]

    def turns_and_mirrors(self) -> tuple[Cells, ...]:
        """The eight symmetries of a square board."""
        return self._orientations()

    def _orientations(self) -> tuple[Cells, ...]:
        cells = np.arange(self.rows * self.columns).reshape(self.rows, self.columns)
        turns = [np.rot90(cells, quarter) for quarter in range(4)]
        return tuple(tuple(image.ravel().tolist()) for turn in turns for image in (turn, np.fliplr(turn)))
