"""The admin's page for a new run."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.models import Bot
from evolution import runs
from evolution.forms.operations import ImportForm
from evolution.forms.recipe import LaunchForm
from evolution.recipes import Recipe, load_recipe, presets
from evolution.runs.suggestions import recipe_from_bot
from evolution.views.watching import recipe_download, visible_run

DEFAULT_PRESET = "tic-tac-toe-paper"


def launch(request: HttpRequest) -> HttpResponse:
    import_form = ImportForm()
    if request.method != "POST":
        form = LaunchForm(_starting_recipe(request).values())
    elif request.POST.get("action") == "import":
        import_form = ImportForm(request.POST, request.FILES)
        form = LaunchForm(
            (import_form.recipe if import_form.is_valid() else load_recipe(DEFAULT_PRESET)).values()
        )
    elif request.POST.get("action") == "reshape":
        return render(request, "evolution/launch/settings.html", {"form": LaunchForm(request.POST.dict())})
    else:
        form = LaunchForm(request.POST.dict(), bound=True)
        if form.is_valid():
            if request.POST.get("action") == "export":
                return recipe_download(form.recipe)
            with form.reporting_errors():
                options = {key: form.cleaned_data[key] for key in ("priority", "public")}
                author = request.user.get_username()
                return redirect(
                    runs.launch(form.recipe, name=form.cleaned_data["run_name"], author=author, **options)
                )
    context = {"form": form, "import_form": import_form, "presets": presets()}
    return render(request, "evolution/launch.html", context)


@require_POST
def estimate(request: HttpRequest) -> HttpResponse:
    form = LaunchForm(request.POST.dict(), bound=True)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with form.reporting_errors():
            context["seconds"] = runs.estimate_seconds(form.recipe)
    return render(request, "evolution/launch/estimate.html", context)


def _starting_recipe(request: HttpRequest) -> Recipe:
    query = request.GET
    if query.get("clone", "").isdecimal():
        return Recipe.from_data(visible_run(request, int(query["clone"])).recipe)
    if query.get("bot", "").isdecimal():
        return recipe_from_bot(get_object_or_404(Bot.objects.networks(), pk=query["bot"]))
    preset = query.get("preset", DEFAULT_PRESET)
    if preset not in presets():
        raise Http404("There is no such preset.")
    return load_recipe(preset)
