"""Mahmood and Al-Khateeb's Algorithm 1: a child may gain or lose a layer or some nodes."""

from itertools import pairwise
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from arena.players import Layered, Network
from evolution.algorithms.programming import Individual, PopulationAlgorithm, PopulationSettings
from evolution.algorithms.shapes import MAX_LAYERS, MAX_NODES
from evolution.settings import setting
from evolution.types import Array, Random, State
from ratings.errors import InputError

# A child's layers, inputs and outputs included, each as its position in the parent (None if it is new)
# and its nodes. A node is its number in the parent, or NEW.
Plan = list[tuple[int | None, Array]]
NEW = -1


class ArchitectureSettings(PopulationSettings):
    activation: Literal["sigmoid", "tanh", "relu"] = setting("sigmoid", "The function of the hidden nodes.")
    min_layers: int = setting(1, "The fewest hidden layers.", ge=1, le=MAX_LAYERS, steerable=True)
    max_layers: int = setting(3, "The most hidden layers.", ge=1, le=MAX_LAYERS, steerable=True)
    min_nodes: int = setting(
        1, "The fewest nodes that deletion leaves in a layer.", ge=1, le=MAX_NODES, steerable=True
    )
    min_new_nodes: int = setting(3, "The fewest nodes in a new layer.", ge=1, le=MAX_NODES, steerable=True)
    max_nodes: int = setting(20, "The most nodes in a layer.", ge=1, le=MAX_NODES, steerable=True)
    add_rate: float = setting(
        1 / 3, "The chance that a child gains a layer or nodes.", ge=0, le=1, steerable=True
    )
    delete_rate: float = setting(
        1 / 3, "The chance that a child loses a layer or nodes.", ge=0, le=1, steerable=True
    )
    layer_rate: float = setting(
        0.5, "The chance that what is gained or lost is a whole layer.", ge=0, le=1, steerable=True
    )
    initial_range: float = setting(0.5, "New weights are uniform within this distance of 0.", ge=0, le=100)

    @model_validator(mode="after")
    def _limits_agree(self) -> Self:
        if self.min_layers > self.max_layers:
            raise ValueError("min_layers must not exceed max_layers")
        if self.min_nodes > self.max_nodes:
            raise ValueError("min_nodes must not exceed max_nodes")
        if self.add_rate + self.delete_rate > 1 + 1e-9:
            raise ValueError("add_rate and delete_rate must not sum to more than 1")
        return self


class ArchitectureSearch(PopulationAlgorithm[ArchitectureSettings]):
    title = "Architecture search"
    settings_class = ArchitectureSettings

    def founder(self, random: Random) -> Network:
        depth = random.integers(self.settings.min_layers, self.settings.max_layers, endpoint=True)
        hidden = [self._new_width(random) for _ in range(depth)]
        blank = Layered.zeros((self.task.inputs, *hidden, self.task.outputs), self.settings.activation)
        return blank.with_parameters(self._new_weights(blank.parameters.size, random))

    def inject(self, state: State, network: Network) -> State:
        if not isinstance(network, Layered) or len(network.sizes) < 3:
            raise InputError(f"{self.title} needs a network with hidden layers, not {network.describe()}.")
        return super().inject(state, network)

    def reshape(self, parent: Individual, random: Random) -> tuple[Individual, str]:
        network = parent["network"]
        assert isinstance(network, Layered)
        plan: Plan = [(layer, np.arange(size)) for layer, size in enumerate(network.sizes)]
        mutation = self._mutate_plan(plan, random)
        self._enforce_limits(plan, random)
        if [(layer, len(nodes)) for layer, nodes in plan] == list(enumerate(network.sizes)):
            return parent, "keep"
        return self._reconnect(network, parent["steps"], plan, random), mutation or "fit limits"

    def _mutate_plan(self, plan: Plan, random: Random) -> str | None:
        """Apply one operation and name it. At a limit it does less, or nothing, as in the paper."""
        limits = self.settings
        operation, target = random.random(2)
        if operation >= limits.add_rate + limits.delete_rate:
            return None
        adding, depth = operation < limits.add_rate, len(plan) - 2
        if target < limits.layer_rate:
            if adding and depth < limits.max_layers:
                self._add_layer(plan, random)
                return "add layer"
            if not adding and depth > limits.min_layers:
                del plan[random.integers(1, depth + 1)]
                return "delete layer"
            return None
        position = int(random.integers(1, depth + 1))
        width = len(plan[position][1])
        amount = int(random.integers(1, limits.max_nodes + 1))
        wanted = width + amount if adding else width - amount
        self._resize(plan, position, min(max(wanted, limits.min_nodes), limits.max_nodes), random)
        change = len(plan[position][1]) - width
        return None if change == 0 else "add nodes" if change > 0 else "delete nodes"

    def _enforce_limits(self, plan: Plan, random: Random) -> None:
        """Bring the child of an injected bot, or of a parent older than a change of limits, within them."""
        limits = self.settings
        while len(plan) - 2 > limits.max_layers:
            del plan[random.integers(1, len(plan) - 1)]
        while len(plan) - 2 < limits.min_layers:
            self._add_layer(plan, random)
        for position in range(1, len(plan) - 1):
            width = len(plan[position][1])
            self._resize(plan, position, min(max(width, limits.min_nodes), limits.max_nodes), random)

    def _add_layer(self, plan: Plan, random: Random) -> None:
        plan.insert(random.integers(1, len(plan)), (None, np.full(self._new_width(random), NEW)))

    @staticmethod
    def _resize(plan: Plan, position: int, width: int, random: Random) -> None:
        layer, nodes = plan[position]
        if width > len(nodes):
            plan[position] = layer, np.append(nodes, np.full(width - len(nodes), NEW))
        elif width < len(nodes):
            plan[position] = layer, nodes[np.sort(random.permutation(len(nodes))[:width])]

    def _reconnect(self, network: Layered, steps: Array, plan: Plan, random: Random) -> Individual:
        """A weight whose two ends both survive keeps its value and step size; every other one is new."""
        # Laying out each parameter's own index as a network tells where it sits in the flat vector.
        indices = network.with_parameters(np.arange(steps.size, dtype=np.float32)).layers
        layers = []
        for (source, inputs), (target, outputs) in pairwise(plan):
            weights = np.full((len(inputs), len(outputs)), NEW, np.float32)
            biases = np.full(len(outputs), NEW, np.float32)
            if target is not None:
                old_weights, old_biases = indices[target - 1]
                biases = np.where(outputs == NEW, biases, old_biases[outputs])
                if source == target - 1:
                    is_new = (inputs == NEW)[:, None] | (outputs == NEW)
                    weights = np.where(is_new, weights, old_weights[inputs[:, None], outputs])
            layers.append((weights, biases))
        child = Layered.from_layers(layers, network.activation)
        sources = child.parameters.astype(np.intp)
        kept = sources != NEW
        parameters = np.where(kept, network.parameters[sources], self._new_weights(kept.size, random))
        return {"network": child.with_parameters(parameters), "steps": np.where(kept, steps[sources], 1)}

    def _new_width(self, random: Random) -> int:
        limits = self.settings
        fewest = min(max(limits.min_new_nodes, limits.min_nodes), limits.max_nodes)
        return int(random.integers(fewest, limits.max_nodes, endpoint=True))

    def _new_weights(self, count: int, random: Random) -> Array:
        reach = self.settings.initial_range
        return random.uniform(-reach, reach, count).astype(np.float32)
