"""Learning from a table, and predicting its rows."""

from functools import cache, partial

from benchmarks import meter
from benchmarks.features.bench import Bench
from benchmarks.features.report import Findings, scaled
from benchmarks.features.workers import learn
from evolution.estimators import EvolvedClassifier

ROWS, NEW_ROWS, EVALUATIONS = 5000, 50_000, 3000


def measure(bench: Bench) -> Findings:
    table, model, title = (
        cache(bench.table),
        bench.path(".json"),
        f"Learn a table, {EVALUATIONS:,} evaluations",
    )
    classifier = EvolvedClassifier(max_evaluations=EVALUATIONS, random_state=bench.seed).fit(
        *bench.examples(500)
    )
    settings = {"target": "kind", "max_evaluations": EVALUATIONS, "seed": bench.seed}

    def fit(rows: int) -> meter.Cost:
        return meter.call(partial(classifier.fit, *bench.examples(rows)))

    def evolve(rows: int) -> meter.Cost:
        options = [f"--set={key}={value}" for key, value in (settings | {"file": table(rows)}).items()]
        return bench.command("evolve", "data-fast", *options, "--out", model)

    yield scaled(title, "Python", ROWS, "rows", fit)
    yield scaled(title, "command", ROWS, "rows", evolve)
    with bench.site() as site:

        def upload(rows: int) -> meter.Cost:
            cost = site.serving(partial(learn, site, table(rows)))
            site.wait_until_idle()
            return cost

        def launch(rows: int) -> meter.Cost:
            request = {"recipe": "data-fast", "settings": settings | {"file": table(rows).name}}
            return site.working(lambda: site.api("runs", request))

        yield scaled("Upload a table", "HTTP", ROWS, "rows", upload)
        launch(ROWS)  # The worker loads its kernels once.
        yield scaled(title, "worker", ROWS, "rows", launch)

    def predict(rows: int) -> meter.Cost:
        return meter.call(partial(classifier.predict_proba, bench.examples(rows)[0]))

    def predict_file(rows: int) -> meter.Cost:
        return bench.command("predict", model, table(rows), "--probabilities", "--out", bench.path())

    yield scaled("Predict", "Python", NEW_ROWS, "rows", predict)
    yield scaled("Predict", "command", NEW_ROWS, "rows", predict_file)
