"""What a run hands out. `dataclasses.asdict` turns each of these into JSON values."""

from dataclasses import dataclass, field
from typing import Any

from evolution.problems.base import Strength


@dataclass(frozen=True)
class Champion:
    """A run's best network at one generation."""

    name: str
    generation: int
    # Fitness, architecture and whatever the problem reports.
    summary: dict[str, Any]
    # The contents of its player file or model file, provenance included.
    data: dict[str, Any]


@dataclass(frozen=True)
class Generation:
    """One finished generation. `evaluations` and `games` count from the start of the run."""

    number: int
    evaluations: int
    games: int
    statistics: dict[str, float]
    # For each mutation: how many of its offspring survived, and how many were born.
    survival: dict[str, list[int]]
    events: list[str]
    strength: Strength | None
    # Set in the generations whose best is to be published.
    champion: Champion | None


@dataclass(frozen=True)
class Change:
    """An entry of the steering log. It took effect once `generation` generations were finished."""

    generation: int
    author: str = ""
    # New values by full key.
    settings: dict[str, Any] = field(default_factory=dict)
    # The contents of an injected bot's player file.
    injected: dict[str, Any] | None = None

    def describe(self) -> str:
        parts = [f"{key} = {value}" for key, value in self.settings.items()]
        if self.injected:
            parts.append(f"injected {self.injected.get('name') or 'a bot'}")
        return ", ".join(parts)
