"""Indexes for the questions that a large review's pages ask."""

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def index_citations_in_order(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Without it, PostgreSQL passes over other projects' citations to list a project's. SQLite never does."""
    if editor.connection.vendor == "postgresql":
        editor.execute("CREATE INDEX citations_in_order ON screening_citation (project_id, id)")


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP INDEX IF EXISTS citations_in_order")


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0028_aids_in_the_log"),
    ]

    operations = [
        migrations.RunPython(index_citations_in_order, drop_index),
        migrations.AlterField(
            model_name="estimate",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="estimates",
                to="screening.project",
            ),
        ),
        migrations.AlterField(
            model_name="modelrun",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="screening.project"
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("fulltext_state", "unread"), _negated=True),
                fields=["project", "fulltext_state"],
                name="citation_fulltext",
            ),
        ),
        migrations.AddIndex(
            model_name="estimate",
            index=models.Index(fields=["project", "id"], name="estimates_in_order"),
        ),
        migrations.AddIndex(
            model_name="modelrun",
            index=models.Index(fields=["project", "id"], name="runs_in_order"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(condition=models.Q(("ruling", True)), fields=["project", "stage"], name="vote_final"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(
                condition=models.Q(("saw_model_answer", True)), fields=["project"], name="vote_saw_model_answer"
            ),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(
                condition=models.Q(("selected", ""), _negated=True),
                fields=["project", "selected"],
                name="vote_selected",
            ),
        ),
    ]
