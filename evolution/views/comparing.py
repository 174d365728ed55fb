"""The admin's page that overlays runs."""

from collections.abc import Iterator

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from evolution.charts import Chart
from evolution.forms.widgets import text_of
from evolution.models import Run
from evolution.runs.comparing import play_off, recipe_differences
from evolution.views.run_charts import AXES, STRENGTH_NOTE, axes_for, line, strength_line
from ratings.errors import InputError

# As many as the charts have colours.
MAX_RUNS = 8
OVERLAYS = {
    "error": ("Error", "Of the best network."),
    "fitness_best": ("Best fitness", "As each run's own problem scores it."),
    "nodes_best": ("Hidden nodes", "Of the best network."),
    "diversity": ("Diversity", "The spread of a weight across the population."),
}


class Selection(forms.Form):
    run = forms.ModelMultipleChoiceField(Run.objects.order_by("pk"))


def compare(request: HttpRequest) -> HttpResponse:
    selection = Selection(request.GET)
    runs = list(selection.cleaned_data["run"][: MAX_RUNS + 1]) if selection.is_valid() else []
    if not 2 <= len(runs) <= MAX_RUNS:
        messages.error(request, f"Select from 2 to {MAX_RUNS} runs to compare.")
        return redirect("admin:evolution_run_changelist")
    if request.method == "POST":
        if not request.user.has_perm("evolution.change_run"):
            raise PermissionDenied
        try:
            return redirect(play_off(runs))
        except InputError as error:
            messages.error(request, str(error))
    axes = axes_for(runs)
    axis = request.GET.get("x", "")
    axis = axis if axis in axes else "games" if "games" in axes else "evaluations"
    context = {
        "runs": runs,
        "axes": axes,
        "axis": axis,
        "charts": list(_overlays(runs, axis)),
        "differences": {key: list(map(text_of, values)) for key, values in recipe_differences(runs).items()},
        "one_game": bool(runs[0].game) and len({run.game for run in runs}) == 1,
        "under_way": any(run.is_active for run in runs),
    }
    return render(request, "evolution/compare.html", context)


def _overlays(runs: list[Run], axis: str) -> Iterator[Chart]:
    """Every chart has a line for every run, even an empty one, so that a run keeps its colour."""
    histories = {f"{run.pk} · {run.name}": run.overview for run in runs}
    measured = {name for history in histories.values() for name in history.names}
    # Each game has its own Elo scale, and each problem its own fitness.
    if "elo" in measured and len({run.game for run in runs}) == 1:
        series = [strength_line(history, axis, label) for label, history in histories.items()]
        yield Chart("strength", "Absolute strength", AXES[axis], series, note=STRENGTH_NOTE)
    if len({run.recipe["problem"]["kind"] for run in runs}) > 1:
        measured -= {"error", "fitness_best"}
    for name, (title, note) in OVERLAYS.items():
        if name in measured:
            series = [line(history, axis, label, name) for label, history in histories.items()]
            yield Chart(name, title, AXES[axis], series, note=note)
