"""CMA-ES on a network's weights. The optimiser itself is in `cma`."""

from typing import Literal

from evolution.algorithms import cma
from evolution.algorithms.distribution import DistributionAlgorithm, DistributionSettings
from evolution.settings import setting
from evolution.types import Array, Random, State
from ratings.errors import InputError

AUTOMATIC_FULL_WEIGHTS = 400
MAX_FULL_WEIGHTS = 2000


class CovarianceSettings(DistributionSettings):
    covariance: Literal["automatic", "full", "diagonal"] = setting(
        "automatic",
        f"A full matrix learns how weights go together, at a cost that grows with their number squared. "
        f"Automatic is full up to {AUTOMATIC_FULL_WEIGHTS} weights and diagonal beyond.",
    )


class CovarianceAdaptation(DistributionAlgorithm[CovarianceSettings]):
    """The search keeps its step as a multiple of `step_size`, so that steering the setting scales it."""

    title = "CMA-ES"
    settings_class = CovarianceSettings

    def begin(self, mean: Array) -> State:
        form = self.settings.covariance
        if form == "full" and mean.size > MAX_FULL_WEIGHTS:
            raise InputError(
                f"algorithm.covariance: full is limited to {MAX_FULL_WEIGHTS:,} weights, "
                f"and this network has {mean.size:,}."
            )
        diagonal = form == "diagonal" or (form == "automatic" and mean.size > AUTOMATIC_FULL_WEIGHTS)
        return cma.start(mean, 1.0, diagonal=diagonal)

    def spread(self, search: State) -> float:
        return cma.spread(self._scaled(search))

    def sample(self, search: State, random: Random) -> tuple[Array, Array]:
        samples = cma.ask(self._scaled(search), self.settings.population, random)
        return samples, samples

    def learn(self, search: State, genomes: Array, fitness: Array) -> State:
        learnt = cma.tell(self._scaled(search), genomes, fitness)
        return learnt | {"step": learnt["step"] / self.settings.step_size}

    def _scaled(self, search: State) -> State:
        return search | {"step": search["step"] * self.settings.step_size}
