"""The standard GA that Potter and De Jong compare their CCGA with.

One population holds whole cascade networks. At stagnation every chromosome gains random genes for a new node.
"""

import numpy as np

from arena.players import Network
from evolution.algorithms.base import Brood, Selection
from evolution.algorithms.binary import GeneticAlgorithm
from evolution.algorithms.species import grown
from evolution.types import Array, Random, State, Variants


class StandardGA(GeneticAlgorithm):
    title = "Standard GA"

    def start(self, random: Random) -> State:
        self.check_size(self.settings.max_hidden)
        network = self.blank(0)
        return {"network": network, "genes": self.random_genes(network.parameters.size, random), "rounds": []}

    def start_from(self, network: Network, random: Random) -> State:
        genes = self.random_genes(self.as_cascade(network).parameters.size, random)
        genes[0] = self.encode(network.parameters)
        return self.start(random) | {"network": network, "genes": genes}

    def ask(self, state: State, random: Random) -> Brood:
        return Brood(Variants(state["network"], self.decode(state["genes"])))

    def tell(self, state: State, brood: Brood, fitness: Array, random: Random) -> Selection:
        winner = int(fitness.argmax())
        best, best_fitness = brood.networks[winner], float(fitness[winner])
        state["genes"] = self.breed(state["genes"], fitness, random)
        statistics, events = {"hidden": float(state["network"].hidden)}, []
        if self.stagnates(state, best_fitness):
            state["network"] = grown(state["network"])
            added = self.random_genes(state["network"].parameters.size - best.parameters.size, random)
            state["genes"] = np.hstack([state["genes"], added])
            events.append(f"Node {state['network'].hidden} is added")
        return Selection(state, best, best_fitness, statistics=statistics, events=events)
