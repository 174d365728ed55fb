"""A run's page, as panels that are each sent again only when they have changed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from arena.jobs.models import Batch, Status
from arena.jobs.processes import Process
from arena.players import Network, network_from_data
from evolution.charts import Chart
from evolution.engine.family import Family, Member
from evolution.engine.history import History
from evolution.forms.widgets import text_of
from evolution.models import Publication, Run, Snapshot, Steering
from evolution.models.run import is_operator
from evolution.recipes import SECTIONS, Recipe
from evolution.runs.timing import Pace, pace_of
from evolution.views.family_tree import FamilyTree, lay_out
from evolution.views.run_charts import RunCharts, axes_for, marks_of

# Drawings of the best network and its family are redrawn after this many saves, to leave time to read them.
SAVES_PER_DRAWING = 5


@dataclass
class Dashboard:
    request: HttpRequest
    run: Run

    @cached_property
    def is_operator(self) -> bool:
        return is_operator(self.request.user)

    @cached_property
    def may_steer(self) -> bool:
        return self.is_operator and self.request.user.has_perm("evolution.change_run")

    @cached_property
    def versions(self) -> dict[str, str]:
        """For each panel, a value that changes whenever its contents do."""
        run = self.run
        saved = f"{run.status}.{run.generation}"
        waiting = sum(change.generation is None and not change.refusal for change in self.changes)
        log = f"{len(self.changes)}.{waiting}"
        rated = sum(publication.bot.games for publication in self.publications)
        offered = self.playable.pk if self.playable and not self.may_steer else ""
        drawing = run.revision // SAVES_PER_DRAWING if run.is_active else run.generation
        return {
            "controls": f"{run.status}.{run.generation > 0}.{run.public}.{offered}",
            "progress": f"{saved}.{log}.{self.lacks_workers}.{self.batches_done}",
            "charts": f"{saved}.{log}",
            "best": f"{run.status}.{run.generation > 0}.{drawing}",
            "champions": f"{run.status}.{len(self.publications)}.{rated}.{run.tournament_id}",
            "record": f"{log}.{len(run.environments)}",
        }

    def changed_panels(self) -> list[str]:
        return [panel for panel, version in self.versions.items() if self.request.GET.get(panel) != version]

    def poll_url(self) -> str:
        return f"{reverse('run-live', args=[self.run.pk])}?{urlencode(self.versions | {'x': self.axis})}"

    @cached_property
    def axes(self) -> dict[str, str]:
        return axes_for([self.run])

    @cached_property
    def axis(self) -> str:
        chosen = self.request.GET.get("x", "")
        return chosen if chosen in self.axes else "generation" if self.run.game else "evaluations"

    @cached_property
    def lacks_workers(self) -> bool:
        return self.run.is_active and not Process.objects.working().exists()

    @cached_property
    def batches_done(self) -> int:
        return (
            Batch.objects.filter(job_id=self.run.pk).exclude(result=None).count() if self.run.batches else 0
        )

    @cached_property
    def overview(self) -> History:
        return self.run.overview

    @cached_property
    def pace(self) -> Pace | None:
        return pace_of(self.run, self.overview)

    @cached_property
    def latest(self) -> dict[str, float]:
        """The last measured strength or error."""
        measured = self.overview.having("elo" if self.run.game else "error")
        return dict(zip(measured.names, measured.table[-1].tolist(), strict=True)) if measured else {}

    @cached_property
    def charts(self) -> list[Chart]:
        if not self.overview:
            return []
        marks = marks_of(self.overview, self.axis, self.changes, with_authors=self.is_operator)
        return list(RunCharts(self.run, self.overview, self.axis, marks))

    @cached_property
    def changes(self) -> list[Steering]:
        return list(self.run.steering.all())

    @cached_property
    def publications(self) -> list[Publication]:
        return list(self.run.publications.select_related("bot"))

    @cached_property
    def playable(self) -> Publication | None:
        """The latest champion that a visitor can start a game with."""
        offered = (each for each in reversed(self.publications) if each.bot.elo is not None)
        return next((each for each in offered if not each.bot.retired), None)

    @cached_property
    def network(self) -> Network | None:
        data = self.run.best_file()
        return network_from_data(data["network"]) if data else None

    @cached_property
    def family(self) -> Family:
        stored = Snapshot.objects.values_list("family", flat=True).get(run=self.run)
        return Family({member["id"]: member for member in stored["members"]}, stored["living"])

    def family_tree(self) -> FamilyTree | None:
        family = self.family
        return lay_out(list(family.members.values()), family.living) if len(family.members) > 1 else None

    def architecture_history(self) -> list[Member]:
        return self.family.architecture_history()[::-1]

    def settings(self) -> list[dict[str, Any]]:
        first = Recipe.from_data(self.run.first_recipe).values()
        return [
            {
                "key": key,
                "value": text_of(value),
                "steered": first[key] != value,
                "first": text_of(first[key]),
            }
            for key, value in Recipe.from_data(self.run.recipe).values().items()
            if key != "description"
        ]

    @property
    def is_over(self) -> bool:
        return self.run.status in (Status.DONE, Status.CANCELLED)

    def can_continue(self) -> bool:
        """Whether the budget ended it. More would not help a run that has solved its problem."""
        run, limit = self.run, self.run.recipe["max_evaluations"]
        spent = run.generation >= run.recipe["generations"] or bool(limit and run.evaluations >= limit)
        return run.status == Status.DONE and spent

    def method(self) -> str:
        return " · ".join(SECTIONS[name][self.run.recipe[name]["kind"]].title for name in SECTIONS)
