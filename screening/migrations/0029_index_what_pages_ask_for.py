"""Indexes for the questions that a large review's pages ask."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0028_aids_in_the_log"),
    ]

    operations = [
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
