import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("arena", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DataSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(editable=False, max_length=100, unique=True)),
                ("digest", models.CharField(editable=False, max_length=64)),
                ("content", models.BinaryField()),
                ("size", models.PositiveIntegerField(editable=False, verbose_name="bytes")),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="arena.jobrecord",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("author", models.CharField(blank=True, editable=False, max_length=150)),
                ("recipes", models.JSONField(editable=False)),
                ("seeds", models.PositiveIntegerField(editable=False)),
                ("first_seed", models.PositiveBigIntegerField(editable=False)),
            ],
            options={
                "abstract": False,
            },
            bases=("arena.jobrecord",),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="arena.jobrecord",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "public",
                    models.BooleanField(
                        default=False, help_text="Anyone may watch it. Only operators steer it."
                    ),
                ),
                (
                    "publishes",
                    models.BooleanField(default=True, editable=False, help_text="Its champions become bots."),
                ),
                ("author", models.CharField(blank=True, editable=False, max_length=150)),
                ("game", models.CharField(blank=True, editable=False, max_length=40)),
                ("first_recipe", models.JSONField(editable=False)),
                ("recipe", models.JSONField(editable=False)),
                ("generation", models.PositiveIntegerField(default=0, editable=False)),
                ("evaluations", models.PositiveBigIntegerField(default=0, editable=False)),
                ("games", models.PositiveBigIntegerField(default=0, editable=False)),
                ("result", models.JSONField(default=dict, editable=False)),
                ("environments", models.JSONField(default=list, editable=False)),
                ("unit_seconds", models.FloatField(editable=False, null=True)),
                ("batches", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "forked_from",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="forks",
                        to="evolution.run",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="arena.tournament",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
            bases=("arena.jobrecord",),
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="evolution.run",
                    ),
                ),
                ("overview", models.BinaryField()),
                ("best", models.JSONField(null=True)),
                ("family", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Steering",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(blank=True, max_length=150)),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("settings", models.JSONField(default=dict)),
                ("description", models.TextField()),
                ("generation", models.PositiveIntegerField(null=True)),
                ("refusal", models.TextField(blank=True)),
                (
                    "injected",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="arena.bot",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steering",
                        to="evolution.run",
                    ),
                ),
            ],
            options={
                "verbose_name": "change",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("generation", models.PositiveIntegerField()),
                (
                    "bot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="publication",
                        to="arena.bot",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="publications",
                        to="evolution.run",
                    ),
                ),
            ],
            options={
                "ordering": ["generation"],
                "constraints": [
                    models.UniqueConstraint(fields=("run", "generation"), name="bot_per_generation")
                ],
            },
        ),
        migrations.CreateModel(
            name="HistoryChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("generation", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="evolution.run"
                    ),
                ),
            ],
            options={
                "ordering": ["generation"],
                "constraints": [
                    models.UniqueConstraint(fields=("run", "generation"), name="chunk_per_generation")
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipe", models.CharField(max_length=80)),
                ("seed", models.PositiveBigIntegerField()),
                ("outcome", models.JSONField(null=True)),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="evolution.experiment",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entry",
                        to="evolution.run",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("experiment", "recipe", "seed"), name="entry_per_seed")
                ],
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("generation", models.PositiveIntegerField()),
                ("milestone", models.BooleanField(default=False)),
                ("content", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checkpoints",
                        to="evolution.run",
                    ),
                ),
            ],
            options={
                "get_latest_by": "generation",
                "constraints": [
                    models.UniqueConstraint(fields=("run", "generation"), name="checkpoint_per_generation")
                ],
            },
        ),
    ]
