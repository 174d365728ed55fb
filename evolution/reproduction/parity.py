"""Potter and De Jong's Table 1 and Figures 3 and 4."""

from evolution.experiments.statistics import SIGNIFICANCE, p_value
from evolution.experiments.summary import Measure, Trials, figure, mean_curves, summarise
from evolution.recipes import Recipe, load_recipe
from evolution.reproduction.report import Claim, Exhibit, Section, Table, published

CCGA, GA, FAST = "parity-ccga", "parity-ga", "parity-fast"
HEADER = ("Algorithm", "Mean", "Min", "Max", "Stdev")


def recipes() -> list[Recipe]:
    return [load_recipe(name) for name in (CCGA, GA, FAST)]


def section(trials: Trials) -> Section:
    paper = {name: trials[name] for name in (CCGA, GA)}
    measures, curves = summarise(paper), mean_curves(paper)
    errors = measures["sse"].estimates
    rows = [
        [label, *(figure(value) for value in (each.mean, each.minimum, each.maximum, each.deviation))]
        for label, each in zip(("CCGA", "GA"), errors.values(), strict=True)
    ]
    printed = published("potter-de-jong", 1)
    everything = summarise(trials)
    return Section(
        "Potter and De Jong: cooperative coevolution on 6-bit parity",
        f"{len(trials[CCGA])} seeds of {CCGA} and {GA}, which share every setting. A run ends after 100,000 "
        "evaluations, or once all 64 patterns are right.",
        [
            _lower("The CCGA ends with a lower error than the standard GA.", measures["sse"]),
            _lower("The CCGA needs fewer hidden nodes.", measures["hidden"]),
            _lower("The CCGA needs fewer trials.", measures["evaluations"]),
            _steadier(paper),
            _matches("The CCGA", float(printed[0][1]), measures["sse"], CCGA),
            _matches("The standard GA", float(printed[1][1]), measures["sse"], GA),
        ],
        [
            Exhibit(
                "Table 1: final sum-squared error",
                f"Published: p = 0.0053, from ten runs. Ours: {measures['sse'].comparisons[0]}",
                [Table("Published", HEADER, printed), Table("Ours", HEADER, rows)],
            ),
            Exhibit(
                "Figures 3 and 4: the best error so far, and hidden nodes",
                "The published figures have the CCGA's error lower throughout, with fewer hidden nodes.",
                charts=[curves["error"], curves["hidden"]],
            ),
            Exhibit(
                f"Beyond the paper: {FAST}",
                "Real-valued species under CMA-ES, scored by cross-entropy.",
                measures=[everything[key] for key in ("solved", "evaluations", "hidden")],
            ),
        ],
    )


def _lower(text: str, measure: Measure) -> Claim:
    (comparison,) = measure.comparisons
    means = " against ".join(figure(each.mean) for each in measure.estimates.values())
    holds = None if comparison.p is None else comparison.significant and comparison.difference < 0
    return Claim(text, holds, f"{means}: {comparison}")


def _steadier(trials: Trials) -> Claim:
    """Brown and Forsythe's test: of how far each run ends from its algorithm's median."""
    errors = summarise(trials)["sse"].estimates
    distances = [
        [abs(trial.measures["sse"] - errors[name].median) for trial in trials[name]] for name in errors
    ]
    p, text = p_value(*distances), "The CCGA's error varies less from run to run."
    if p is None:
        return Claim(text, None, "Too few seeds.")
    deviations = " against ".join(figure(each.deviation) for each in errors.values())
    holds = p < SIGNIFICANCE and sum(distances[0]) < sum(distances[1])
    return Claim(text, holds, f"Standard deviations of {deviations} (p = {p:.2g}).")


def _matches(subject: str, printed: float, measure: Measure, name: str) -> Claim:
    ours, text = measure.estimates[name], f"{subject} ends with a mean error of {printed:.2f}."
    if ours.low is None or ours.high is None:
        return Claim(text, None, "Too few seeds.")
    evidence = f"Ours is {ours.mean:.2f}, with a 95% interval of {ours.low:.2f} to {ours.high:.2f}."
    return Claim(text, ours.low <= printed <= ours.high, evidence)
