"""The benchmark's findings, printed as Markdown as they come."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import click

from benchmarks.meter import Cost

Interface = Literal["Python", "command", "worker", "HTTP API", "HTTP", "browser"]


class Row(NamedTuple):
    feature: str
    interface: Interface
    size: str
    usual: Cost
    tenfold: Cost


class Goal(NamedTuple):
    text: str
    limit: float
    at_most: bool = True
    unit: str = ""


class Reading(NamedTuple):
    """One value of something that has a goal."""

    goal: Goal
    case: str
    value: float


Findings = Iterator[Row | Reading]

# "About ten" leaves room for noise, and for data that no longer fits in the processor's cache.
GROWTH = Goal("Time for ten times the size", 12, unit="x")


def scaled(feature: str, interface: Interface, size: int, unit: str, cost: Callable[[int], Cost]) -> Row:
    return Row(feature, interface, f"{size:,} {unit}", cost(size), cost(10 * size))


@dataclass
class Report:
    readings: dict[Goal, list[Reading]] = field(default_factory=dict)

    def add(self, part: str, findings: Iterable[Row | Reading]) -> None:
        headed = False
        for finding in findings:
            if isinstance(finding, Row) and not headed:
                click.echo(f"\n## {part.capitalize()}\n")
                _heading("feature", "through", "usual size", "ms", "MB", "10x: ms", "10x: MB", "growth")
                headed = True
            reading = _print_row(finding) if isinstance(finding, Row) else finding
            self.readings.setdefault(reading.goal, []).append(reading)

    def conclude(self) -> None:
        click.echo("\n## Goals\n")
        _heading("goal", "limit", "met by", "from worst to best")
        for goal, readings in self.readings.items():
            ranked = sorted(readings, key=lambda reading: reading.value, reverse=goal.at_most)
            met = sum(r.value <= goal.limit if goal.at_most else r.value >= goal.limit for r in ranked)
            shown = ranked[: max(len(ranked) - met, 3)] if goal == GROWTH else ranked
            values = "; ".join(f"{each.case} {each.value:.3g}{goal.unit}" for each in shown)
            limit = f"{'at most' if goal.at_most else 'at least'} {goal.limit:g}{goal.unit}"
            _line(goal.text, limit, f"{met} of {len(ranked)}", values)


def _print_row(row: Row) -> Reading:
    growth = row.tenfold.seconds / row.usual.seconds
    costs = [f"{value:,.0f}" for cost in row[3:] for value in (1000 * cost.seconds, cost.megabytes)]
    _line(row.feature, row.interface, row.size, *costs, f"{growth:.1f}x")
    return Reading(GROWTH, f"{row.feature} ({row.interface})", growth)


def _heading(*titles: str) -> None:
    _line(*titles)
    _line(*["---"] * len(titles))


def _line(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")
