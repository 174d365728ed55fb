"""The CCGA of Potter and De Jong, "Evolving Neural Networks with Collaborative Species".

The species take turns, a generation each. A member is scored together with the current best of every other
species, and a new species is born when the network stagnates.
"""

from arena.players import Network
from evolution.algorithms.base import Brood, Selection
from evolution.algorithms.binary import GeneticAlgorithm
from evolution.algorithms.species import collaborations, grown, species_span
from evolution.types import Array, Random, State, Variants


class CooperativeGA(GeneticAlgorithm):
    title = "Cooperative GA"

    def start(self, random: Random) -> State:
        self.check_size(self.settings.max_hidden)
        network = self.blank(0)
        species = [self.random_genes(network.parameters.size, random)]
        # `network` is made of the best of each species.
        return {"network": network, "species": species, "turn": 0, "rounds": []}

    def start_from(self, network: Network, random: Random) -> State:
        network = self.as_cascade(network)
        best, species = self.encode(network.parameters), []
        for number in range(network.hidden + 1):
            genes = best[species_span(network, number)]
            species.append(self.random_genes(len(genes), random))
            species[-1][0] = genes
        return self.start(random) | {"network": network, "species": species}

    def ask(self, state: State, random: Random) -> Brood:
        network, turn = state["network"], state["turn"]
        members = self.decode(state["species"][turn])
        return Brood(Variants(network, collaborations(network, species_span(network, turn), members)))

    def tell(self, state: State, brood: Brood, fitness: Array, random: Random) -> Selection:
        species, turn, winner = state["species"], state["turn"], int(fitness.argmax())
        best, best_fitness = brood.networks[winner], float(fitness[winner])
        species[turn] = self.breed(species[turn], fitness, random)
        state["network"], state["turn"] = best, (turn + 1) % len(species)
        statistics, events = {"hidden": len(species) - 1.0}, []
        if state["turn"] == 0 and self.stagnates(state, best_fitness):
            state["network"] = grown(state["network"])
            species.append(self.random_genes(state["network"].parameters.size - best.parameters.size, random))
            events.append(f"Species {len(species)} is born")
        return Selection(state, best, best_fitness, statistics=statistics, events=events)
