"""The one Celery task."""

from django.apps import apps
from django.db import close_old_connections

from arena.jobs import broker, worker
from arena.site.celery import app


def take_turn(model_label: str, pk: int, turn: int) -> None:
    close_old_connections()
    worker.take_turn(apps.get_model(model_label), pk, turn)


app.task(take_turn, name=broker.TASK)
