from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from arena.jobs.admin import JOB_ACTIONS, progress_bar
from evolution.models import Run

View = Callable[..., HttpResponse]


class OriginFilter(admin.SimpleListFilter):
    title = parameter_name = "origin"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("alone", "Launched alone"), ("experiment", "Part of an experiment")]

    def queryset(self, request: HttpRequest, runs: QuerySet[Run]) -> QuerySet[Run]:
        return runs.filter(entry__isnull=self.value() == "alone") if self.value() else runs


@admin.register(Run)
class RunAdmin(admin.ModelAdmin[Run]):
    """Django's list, with our own pages in place of its add and change forms."""

    list_display = ["name", "subject", "status", progress_bar, "priority", "public"]
    list_editable = ["priority", "public"]
    list_filter = ["status", "game", "public", OriginFilter]
    search_fields = ["name", "author"]
    ordering = ["-pk"]
    actions = ["compare", *JOB_ACTIONS]

    def get_urls(self) -> list[URLPattern]:
        # Imported here, as the views load the game kernels and most commands need no URL.
        from evolution.views import comparing, launching, steering, watching

        def page(
            route: str, view: View, name: str, permitted: Callable[..., bool], **extra: str
        ) -> URLPattern:
            @wraps(view)
            def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
                if not permitted(request):
                    raise PermissionDenied
                return view(request, **arguments)

            return path(route, self.admin_site.admin_view(guarded), extra, name=f"evolution_run_{name}")

        add, change, view = self.has_add_permission, self.has_change_permission, self.has_view_permission
        own = [
            page("add/", launching.launch, "add", add),
            page("estimate/", launching.estimate, "estimate", add),
            page("compare/", comparing.compare, "compare", view),
            page("<int:pk>/change/", watching.run_page, "change", view),
            page("<int:pk>/steer/", steering.steer, "steer", change),
            page("<int:pk>/fork/", steering.fork, "fork", add),
            *(
                page(f"<int:pk>/{name}/", steering.press, name, change, button=name)
                for name in steering.BUTTONS
            ),
        ]
        inherited = ("evolution_run_changelist", "evolution_run_delete")
        return own + [pattern for pattern in super().get_urls() if pattern.name in inherited]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Runs"})

    def save_model(self, request: HttpRequest, run: Run, form: Any, change: bool) -> None:
        """Only what was edited: a worker may have saved the rest since it was read."""
        run.save(update_fields=form.changed_data)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Names the runs alone, not their thousands of chunks, and needs no permission on those."""
        runs: list[Model] = list(objs)
        return (
            [f"{run}: its history and checkpoints, but not its bots" for run in runs],
            {"runs": len(runs)},
            set(),
            [],
        )

    @admin.display(description="learns", ordering="game")
    def subject(self, run: Run) -> str:
        return run.game_title or str(run.recipe["problem"]["kind"]).replace("-", " ").capitalize()

    @admin.action(description="Compare selected runs", permissions=["view"])
    def compare(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponse:
        query = urlencode({"run": list(runs.values_list("pk", flat=True)[:100])}, doseq=True)
        return redirect(f"{reverse('admin:evolution_run_compare')}?{query}")
