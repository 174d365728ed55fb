"""What gives networks their fitness. A problem is one file and one line here."""

from typing import Any

from evolution.problems.base import Problem
from evolution.settings import Registry

PROBLEMS: Registry[type[Problem[Any]]] = Registry(
    {
        "round-robin": "evolution.problems.round_robin:RoundRobin",
        "duels": "evolution.problems.duels:Duels",
        "hall-of-fame": "evolution.problems.hall_of_fame:HallOfFame",
        "opponents": "evolution.problems.opponents:FixedOpponents",
        "audit": "evolution.problems.audit:Audit",
        "parity": "evolution.problems.patterns:Parity",
        "two-spirals": "evolution.problems.patterns:TwoSpirals",
        "data-set": "evolution.problems.data_set:DataSet",
    },
    unlisted={"function": "evolution.problems.function:Function"},
)
