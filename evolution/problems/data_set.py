"""A user's own table. Networks evolve on its training rows; its validation rows choose the champion.

The test rows are read only by `report`, on which nothing in a run depends.
"""

from typing import Any

from arena.players import Network
from evolution.data import scores
from evolution.data.columns import read_sheet
from evolution.data.losses import row_losses
from evolution.data.model import Layout, Model, raw_outputs
from evolution.data.preparation import PARTS, PreparationSettings, prepare
from evolution.engine.statistics import hidden_layers
from evolution.library import Library
from evolution.problems.supervised import LossSettings, Supervised
from evolution.settings import Settings, setting
from evolution.types import State
from ratings.errors import InputError

# The share by which the validation loss must fall for the run to count as still making progress.
PROGRESS = 0.005


class FileSettings(Settings):
    file: str = setting("", "The CSV file, with a header row.")


class DataSetSettings(LossSettings, PreparationSettings, FileSettings):
    stall_generations: int = setting(
        600,
        "End the run when the validation loss has stalled for this many generations, and for as long as "
        "it had been falling. 0 never does.",
        ge=0,
        le=10_000_000,
    )


class DataSet(Supervised[DataSetSettings]):
    title = "Data set"
    settings_class = DataSetSettings

    @classmethod
    def gather(cls, settings: DataSetSettings, library: Library) -> State:
        if not settings.file:
            raise InputError("problem.file: name the CSV file to learn from.")
        if not settings.target:
            raise InputError("problem.target: name the column to predict.")
        return prepare(read_sheet(library.table(settings.file), [settings.target], settings.file), settings)

    def __init__(self, settings: DataSetSettings, resources: State) -> None:
        super().__init__(settings, resources)
        self.learn(Layout.model_validate(resources["layout"]), **resources["training"])

    def advance(self, state: State, best: Network, fitness: float, generation: int) -> State:
        state = state | {"generation": generation}
        if fitness == state.get("latest_fitness"):
            return state
        rows, penalty = len(self.targets), float(self.penalty(best.parameters))
        error = max(-fitness - penalty, 0.0) / rows
        validation_error, doubt = self._validate(best) or (error, 0.0)
        state |= {"latest_fitness": fitness, "error": error, "validation_error": validation_error}
        merit = validation_error + penalty / rows
        if "network" in state:
            # The one-standard-error rule: more weights must win by more than the validation rows' noise.
            is_larger = best.parameters.size > state["network"].parameters.size
            if not merit < state["merit"] - is_larger * state["doubt"]:
                return state
        state |= {"network": best, "merit": merit, "doubt": doubt}
        state |= {"fitness": fitness, "chosen_error": validation_error}
        if "milestone" not in state or merit < (1 - PROGRESS) * state["milestone"]:
            state |= {"milestone": merit, "milestone_generation": generation}
        return state

    def champion(self, state: State, best: Network) -> Network:
        network: Network = state["network"]
        return network

    def solved(self, state: State, best: Network, fitness: float) -> bool:
        stalled = state["generation"] - state["milestone_generation"]
        return bool(
            self.settings.stall_generations
            and stalled >= max(self.settings.stall_generations, state["milestone_generation"])
        )

    def statistics(self, state: State, best: Network, fitness: float) -> dict[str, float]:
        return {"error": state["error"], "validation_error": state["validation_error"]}

    def report(self, state: State, champion: Network, fitness: float) -> dict[str, Any]:
        test = self.resources["test"]
        model = Model(self.layout, champion)
        return {
            "fitness": state["fitness"],
            "hidden": sum(hidden_layers(champion)),
            "task": "classify" if self.layout.classes else "regress",
            "target": self.layout.target,
            "rows": {part: len(self.resources[part]["targets"]) for part in PARTS},
            "validation_error": state["chosen_error"],
            "test": scores.score(model, **test, training_targets=self.targets)
            if len(test["targets"])
            else None,
            "notes": self.resources["notes"],
        }

    def report_lines(self, summary: dict[str, Any]) -> list[str]:
        kind = "classifier" if self.layout.classes else "regressor"
        return [
            *summary["notes"],
            f"A {kind} of {summary['target']!r}: {summary['architecture']}, {summary['weights']:,} weights.",
            "Rows: " + ", ".join(f"{count:,} {part}" for part, count in summary["rows"].items()) + ".",
            *(scores.in_words(summary["test"]) if summary["test"] else []),
        ]

    def _validate(self, network: Network) -> tuple[float, float] | None:
        """The mean loss on the validation rows and its standard error, if there are such rows."""
        inputs, targets = (self.resources["validation"][key] for key in ("inputs", "targets"))
        if not len(targets):
            return None
        losses = row_losses(raw_outputs([network], inputs), targets, self.settings.loss_function).astype(
            float
        )
        return float(losses.mean()), float(losses.std()) / len(targets) ** 0.5
