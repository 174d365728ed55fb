"""What the admin of every kind of job shares."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from arena.jobs.models import JobRecord, specific_jobs


def _action(name: str, past: str) -> Callable[..., None]:
    @admin.action(description=f"{name.capitalize()} selected %(verbose_name_plural)s", permissions=["change"])
    def action(model_admin: admin.ModelAdmin[Any], request: HttpRequest, jobs: QuerySet[Any]) -> None:
        moved = [getattr(job, name)() for job in specific_jobs(jobs)]
        level = messages.SUCCESS if all(moved) else messages.WARNING
        model_admin.message_user(request, f"{past} {sum(moved)} of {len(moved)}.", level)

    action.__name__ = name
    return action


@admin.display(description="progress", ordering="progress")
def progress_bar(job: JobRecord) -> str:
    return job.error or format_html('<progress value="{}" aria-label="Progress"></progress>', job.progress)


JOB_ACTIONS = (
    _action("pause", "Paused"),
    _action("resume", "Resumed"),
    _action("cancel", "Cancelled"),
)
