"""Ways to breed networks. An algorithm is one file and one line here."""

from typing import Any

from evolution.algorithms.base import Algorithm
from evolution.settings import Registry

ALGORITHMS: Registry[type[Algorithm[Any]]] = Registry(
    {
        "architecture-search": "evolution.algorithms.architecture_search:ArchitectureSearch",
        "evolutionary-programming": "evolution.algorithms.programming:EvolutionaryProgramming",
        "mirrored-es": "evolution.algorithms.mirrored:MirroredStrategy",
        "cma-es": "evolution.algorithms.covariance:CovarianceAdaptation",
        "ccga": "evolution.algorithms.ccga:CooperativeGA",
        "standard-ga": "evolution.algorithms.standard_ga:StandardGA",
        "cooperative-cma": "evolution.algorithms.cooperative_cma:CooperativeCMA",
    }
)
