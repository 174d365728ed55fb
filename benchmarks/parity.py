"""Evaluations per second on 6-bit parity, beside neat-python in the same process.

Both sides are whole runs, breeding included, timed in CPU seconds. neat-python has its usual settings for
exclusive or, with a population of 150.
"""

import random
import tempfile
from itertools import product
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

import neat

from evolution.api import evolve

ROUNDS = 5
NEAT_GENERATIONS = 30
PRESETS = ("parity-ccga", "parity-ga", "parity-fast")
PATTERNS = [(bits, bits.count(1.0) % 2) for bits in product((-1.0, 1.0), repeat=6)]


def _gene(name: str, mean: float, deviation: float, power: float, rate: float, replace: float) -> str:
    values = {
        "init_mean": mean,
        "init_stdev": deviation,
        "init_type": "gaussian",
        "max_value": 30,
        "min_value": -30,
    }
    values |= {"mutate_power": power, "mutate_rate": rate, "replace_rate": replace}
    return "\n".join(f"{name}_{key} = {value}" for key, value in values.items())


NEAT_CONFIG = f"""
[NEAT]
fitness_criterion = max
fitness_threshold = 0
no_fitness_termination = True
pop_size = 150
reset_on_extinction = True
[DefaultGenome]
num_inputs = 6
num_hidden = 0
num_outputs = 1
feed_forward = True
initial_connection = full_direct
activation_default = sigmoid
activation_mutate_rate = 0
activation_options = sigmoid
aggregation_default = sum
aggregation_mutate_rate = 0
aggregation_options = sum
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.5
conn_add_prob = 0.5
conn_delete_prob = 0.5
node_add_prob = 0.2
node_delete_prob = 0.2
enabled_default = True
enabled_mutate_rate = 0.01
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
single_structural_mutation = False
structural_mutation_surer = default
{_gene("bias", 0, 1, 0.5, 0.7, 0.1)}
{_gene("response", 1, 0, 0, 0, 0)}
{_gene("weight", 0, 1, 0.5, 0.8, 0.1)}
[DefaultSpeciesSet]
compatibility_threshold = 3
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
min_species_size = 2
"""


def neat_rate(seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neat.ini")
        path.write_text(NEAT_CONFIG)
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        config = neat.Config(*parts, str(path))
    evaluations = 0

    def score(genomes: list[tuple[int, Any]], config: Any) -> None:
        nonlocal evaluations
        evaluations += len(genomes)
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = -sum((network.activate(bits)[0] - odd) ** 2 for bits, odd in PATTERNS)

    random.seed(seed)
    started = process_time()
    neat.Population(config).run(score, NEAT_GENERATIONS)
    return evaluations / (process_time() - started)


def our_rate(preset: str, seed: int) -> float:
    started = process_time()
    return evolve(preset, seed=seed).run.evaluations / (process_time() - started)


def main() -> None:
    for preset in PRESETS:
        evolve(preset, max_evaluations=2000)
    rates: dict[str, list[float]] = {name: [] for name in ("neat-python", *PRESETS)}
    for seed in range(1000, 1000 + ROUNDS):
        rates["neat-python"].append(neat_rate(seed))
        for preset in PRESETS:
            rates[preset].append(our_rate(preset, seed))
    for name, own in rates.items():
        print(
            f"{name:12} {median(own):9,.0f} evaluations/s {median(own) / median(rates['neat-python']):6.1f}x"
        )


if __name__ == "__main__":
    main()
