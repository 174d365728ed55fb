import csv
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.special import softmax
from sklearn.metrics import log_loss

from evolution.api import evolve
from evolution.commands.predict import command as predict_command
from evolution.data.losses import total_loss
from evolution.data.model import load_model
from evolution.engine import Run
from evolution.recipes import load_recipe
from ratings.errors import InputError
from tests.support import CHECKOUT


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return str(path)


def predict(*arguments):
    return CliRunner().invoke(predict_command, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def table(tmp_path, plants):
    return write(tmp_path / "plants.csv", plants)


@pytest.fixture
def model(tmp_path, table):
    evolve("data-fast", file=table, target="kind", generations=80).save(tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("outputs", [1, 4])
def test_losses_agree_with_scikit_learn(outputs):
    random = np.random.default_rng(0)
    raw, targets = (
        random.normal(0, 3, (2, 50, outputs)).astype("f4"),
        random.integers(max(outputs, 2), size=50),
    )
    chances = softmax(raw if outputs > 1 else np.concatenate([0 * raw, raw], -1), axis=-1)
    expected = [log_loss(targets, each, normalize=False) for each in chances]
    assert total_loss(raw, targets, "cross-entropy") == pytest.approx(expected, rel=1e-4)
    squares = ((chances - np.eye(chances.shape[-1])[targets]) ** 2)[..., -outputs:].sum(axis=(1, 2))
    assert total_loss(raw, targets, "squared") == pytest.approx(squares, rel=1e-4)


@pytest.mark.parametrize("preset", ["data-fast", "data-ccga", "data-architecture"])
def test_each_method_learns_classes_and_a_quantity(preset, table, plants, tmp_path):
    summary = evolve(preset, file=table, target="kind", generations=120).best.summary
    test, confusion = summary["test"], np.array(summary["test"]["confusion"])
    assert test["accuracy"] == confusion.trace() / summary["rows"]["test"] > 0.9
    assert (
        test["baseline_accuracy"]
        == confusion[test["classes"].index(test["baseline_class"])].sum() / confusion.sum()
    )
    prices = ["price", *(3 * float(row[1]) + 2 * (row[2] == "sand") for row in plants[1:])]
    priced = write(
        tmp_path / "priced.csv", [[*row, price] for row, price in zip(plants, prices, strict=True)]
    )
    test = evolve(preset, file=priced, target="price", generations=120).best.summary["test"]
    assert test["rmse"] < 0.4 * test["baseline_rmse"]


def test_the_champion_is_the_best_on_the_validation_rows(table):
    generations = []
    result = evolve(
        "data-fast", file=table, target="rain", weight_decay=0, generations=300, watch=generations.append
    )
    errors = [each.statistics["validation_error"] for each in generations]
    assert result.best.summary["validation_error"] == min(errors) < errors[-1]


def test_a_run_ends_once_validation_stalls(table):
    assert evolve("data-fast", file=table, target="rain", stall_generations=20).run.generation < 200


def test_the_test_rows_have_no_say_in_the_champion(table):
    recipe = load_recipe("data-fast").changed({"file": table, "target": "kind", "generations": 60})
    runs = Run.start(recipe), Run.start(recipe)
    runs[1].resources["test"]["inputs"] *= -1
    for run in runs:
        while not run.finished:
            run.step(detailed=False)
    assert runs[0].network == runs[1].network
    assert runs[0].champion().summary["test"] != runs[1].champion().summary["test"]


def test_predict_matches_columns_by_name(model, tmp_path):
    rows = [
        ["Rain", "note", "SOIL", "height"],
        ["", "a", "Clay", "2.2"],
        ["1", "b", "peat", "1"],
        ["2", "=c", "sand", "0.1"],
    ]
    output = predict(model, write(tmp_path / "new.csv", rows), "--keep", "note", "--probabilities").stdout
    header, *answers = csv.reader(output.splitlines())
    assert header == ["note", "predicted kind", "P(herb)", "P(moss)", "P(tree)"]
    assert [row[:2] for row in answers] == [["a", "tree"], ["b", "moss"], ["'=c", "herb"]]
    assert [np.argmax([float(cell) for cell in row[2:]]) for row in answers] == [2, 1, 0]


def test_predict_points_out_a_new_category_and_refuses_a_missing_column(model, tmp_path):
    rows = [["height", "soil", "rain"], ["2.2", "chalk", "0"]]
    assert "line 2: 'chalk' in column 'soil'" in predict(model, write(tmp_path / "new.csv", rows)).stderr
    with pytest.raises(InputError, match="no column named 'rain'"):
        predict(model, write(tmp_path / "new.csv", [row[:2] for row in rows]))


def test_predict_does_not_overwrite_its_input(model, table):
    with pytest.raises(InputError, match="would overwrite"):
        predict(model, table, "--out", table)


def test_a_regressor_predicts_in_the_targets_units(tmp_path):
    rows = [["x", "price"], *([x, 5000 + 300 * x] for x in range(60))]
    table = write(tmp_path / "line.csv", rows)
    evolve("data-fast", file=table, target="price", generations=100).save(tmp_path / "model.json")
    result = predict(tmp_path / "model.json", write(tmp_path / "new.csv", [["x"], [10], [50]]), "--json")
    assert json.loads(result.stdout)["predictions"] == pytest.approx([8000, 20_000], rel=0.03)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "this version reads format 1"),
        ({"game": "othello"}, "a game's player"),
        ({"classes": ["a", "b"]}, "6 inputs and 1 outputs"),
        (
            {"features": [{"kind": "number", "name": "x", "scale": 0}]},
            "scale: Input should be greater than 0",
        ),
    ],
)
def test_a_malformed_model_file_names_the_cause(model, change, message):
    model.write_text(json.dumps(json.loads(model.read_text()) | change))
    with pytest.raises(InputError, match=message):
        load_model(model)


def test_the_manuals_model_file_of_format_1_still_predicts(tmp_path):
    (example,) = re.findall(
        r"```json\n(.*?)```", (CHECKOUT / "docs/your-data.md").read_text("utf-8"), re.DOTALL
    )
    (tmp_path / "model.json").write_text(example)
    table = write(tmp_path / "new.csv", [["soil", "height"], ["clay", "2"], ["sand", ""]])
    result = json.loads(predict(tmp_path / "model.json", table, "--probabilities", "--json").stdout)
    assert result["predictions"] == ["tree", "herb"]
    assert result["probabilities"]["tree"] == pytest.approx(1 / (1 + np.exp([-5.5, 1.5])), abs=1e-6)


@pytest.mark.slow
def test_from_a_table_to_predictions_on_the_command_line(evoarena, table, plants):
    settings = ["--set", f"file={table}", "--set", "target=kind", "--set", "generations=80"]
    report = evoarena("evolve", "data-fast", *settings, "--out", "model.json").stdout
    assert "Test accuracy" in report and "actual \\ predicted" in report
    result = evoarena("predict", "model.json", "-", "--json", input="\n".join(map(",".join, plants)))
    assert json.loads(result.stdout)["predictions"] == [row[-1] for row in plants[1:]]
