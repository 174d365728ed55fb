"""The layout of a population's family tree: ancestors on the left, the living on the right."""

from collections import defaultdict
from dataclasses import dataclass

from evolution.engine.family import Member

MAX_LIVING = 15
MAX_TRUNK = 5
COLUMN, ROW, MARGIN = 104, 40, 52


@dataclass(frozen=True)
class Node:
    member: Member
    x: int
    y: int
    parent: "Node | None"
    # Its place in the population, from 1, if it is alive.
    rank: int | None
    leads_to_best: bool

    @property
    def shape(self) -> str:
        label = self.member["architecture"].split()[0]
        return label if len(label) <= 15 else f"{label[:14]}…"


@dataclass(frozen=True)
class FamilyTree:
    nodes: list[Node]
    width: int
    height: int


def lay_out(members: list[Member], living: list[str]) -> FamilyTree:
    """Shows the fittest, the ancestors at which their lines part, and the best's latest changes of shape."""
    by_id = {member["id"]: member for member in members}
    living = living[:MAX_LIVING]
    lines = [_ancestry(by_id, name) for name in living]
    offspring = defaultdict(set)
    for name in {name for line in lines for name in line}:
        offspring[by_id[name]["parent"]].add(name)
    shapes = [by_id[name]["architecture"] for name in lines[0]]
    reshaped = [name for name, old, new in zip(lines[0], ["", *shapes], shapes, strict=False) if old != new]
    shown = {*living, *reshaped[-MAX_TRUNK:], *(name for name in by_id if len(offspring[name]) > 1)}

    # The best's line is laid out first, so it runs straight along the top.
    nodes: dict[str, Node] = {}
    row = 0
    for line in sorted(lines, key=lambda line: [(name not in lines[0], name) for name in line]):
        parent = None
        for column, name in enumerate(name for name in line if name in shown):
            if name not in nodes:
                if nodes and parent is not next(reversed(nodes.values())):
                    row += 1
                rank = living.index(name) + 1 if name in living else None
                position = MARGIN + column * COLUMN, ROW // 2 + 6 + row * ROW
                nodes[name] = Node(by_id[name], *position, parent, rank, name in lines[0])
            parent = nodes[name]
    return FamilyTree(
        list(nodes.values()), max(node.x for node in nodes.values()) + MARGIN, (row + 1) * ROW + 6
    )


def _ancestry(by_id: dict[str, Member], name: str | None) -> list[str]:
    line = []
    while name is not None:
        line.append(name)
        name = by_id[name]["parent"]
    return line[::-1]
