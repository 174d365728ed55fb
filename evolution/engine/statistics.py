"""The numbers that describe one generation."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from arena.players import Cascade, Layered, Network
from evolution.algorithms.base import SURVIVOR, Brood, Selection
from evolution.types import Array, Variants

FITNESS_QUANTILES = {"min": 0.0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1.0}
# Diversity is estimated from this many networks and weights, so that it costs little at any size.
DIVERSITY_SAMPLE = (16, 256)


def hidden_layers(network: Network) -> tuple[int, ...]:
    """The nodes in each hidden layer. Each node of a cascade is a layer of its own."""
    if isinstance(network, Layered):
        return tuple(network.sizes[1:-1])
    return (1,) * network.hidden if isinstance(network, Cascade) else ()


def describe_generation(networks: Sequence[Network], fitness: Array, best: Network) -> dict[str, float]:
    ranked = np.sort(fitness)
    statistics = {
        f"fitness_{name}": float(ranked[round(share * (len(ranked) - 1))])
        for name, share in FITNESS_QUANTILES.items()
    }
    statistics["fitness_mean"] = float(ranked.sum()) / len(ranked)
    shapes = [
        hidden_layers(each) for each in ([networks.template] if isinstance(networks, Variants) else networks)
    ]
    for name, count in (("layers", len), ("nodes", sum)):
        counts = [count(shape) for shape in shapes]
        statistics |= {
            f"{name}_min": min(counts),
            f"{name}_mean": sum(counts) / len(counts),
            f"{name}_max": max(counts),
            f"{name}_best": count(hidden_layers(best)),
        }
    return statistics | {
        "weights_best": best.parameters.size,
        "architectures": len(set(shapes)),
        "diversity": _diversity(networks),
    }


def _diversity(networks: Sequence[Network]) -> float:
    """The root mean square deviation of a weight, among the networks of the commonest size."""
    rows, columns = DIVERSITY_SAMPLE
    if isinstance(networks, Variants):
        sample = networks.parameters[:rows, :: 1 + networks.parameters.shape[1] // columns]
    else:
        by_size: dict[int, list[Array]] = {}
        for network in networks:
            weights = network.parameters
            by_size.setdefault(weights.size, []).append(weights[:: 1 + weights.size // columns])
        sample = np.array(max(by_size.values(), key=len)[:rows])
    deviations = sample - sample.sum(axis=0) / len(sample)
    return sqrt(np.square(deviations).sum() / deviations.size)


def survival_by_mutation(brood: Brood, selection: Selection) -> dict[str, list[int]]:
    survivors = set(selection.survivors)
    counts: dict[str, list[int]] = {}
    for index, origin in enumerate(brood.origins):
        if origin.mutation not in (SURVIVOR, "founder"):
            count = counts.setdefault(origin.mutation, [0, 0])
            count[0] += index in survivors
            count[1] += 1
    return counts
