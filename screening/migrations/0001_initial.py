import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import screening.models.projects


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("role", models.CharField(max_length=20)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("question", models.TextField(blank=True, max_length=5000)),
                ("inclusion_criteria", models.TextField(blank=True, max_length=20000)),
                ("exclusion_criteria", models.TextField(blank=True, max_length=20000)),
                ("is_demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("deleted_at", models.DateTimeField(null=True)),
                (
                    "abstract_reviewers",
                    models.PositiveSmallIntegerField(choices=[(1, "One reviewer"), (2, "Two reviewers")], default=1),
                ),
                (
                    "fulltext_reviewers",
                    models.PositiveSmallIntegerField(choices=[(1, "One reviewer"), (2, "Two reviewers")], default=1),
                ),
                ("blind", models.BooleanField(default=True)),
                ("needs_senior", models.BooleanField(default=False)),
                ("hide_authors", models.BooleanField(default=False)),
                ("strategy", models.CharField(default="default", max_length=20)),
                ("batch_size", models.PositiveSmallIntegerField(default=5)),
                ("seed", models.PositiveIntegerField(default=screening.models.projects.new_seed)),
                ("stop_rule", models.CharField(default="model-assisted", max_length=20)),
                ("recall_target", models.FloatField(default=0.95)),
                ("confidence", models.FloatField(default=0.95)),
                ("previous_studies", models.PositiveIntegerField(blank=True, null=True)),
                ("previous_reports", models.PositiveIntegerField(blank=True, null=True)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("corpus_revision", models.PositiveIntegerField(default=0)),
                ("update_from", models.PositiveBigIntegerField(null=True)),
                ("rank_at", models.PositiveBigIntegerField(default=0)),
                ("stopped_at", models.DateTimeField(null=True)),
                ("paused", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Vocabulary",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("upload", models.FileField(blank=True, max_length=300, upload_to="")),
                ("compiled", models.FileField(blank=True, max_length=300, upload_to="")),
                ("concepts", models.PositiveIntegerField(default=0)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Insight",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="screening.project",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("positive_terms", models.JSONField(default=list)),
                ("negative_terms", models.JSONField(default=list)),
                ("surprises", models.JSONField(default=list)),
                ("paper_relevant", models.PositiveIntegerField(null=True)),
                ("at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Estimate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                ("assessment", models.JSONField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="estimates", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("shuffle", models.PositiveIntegerField()),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("sort_title", models.CharField(max_length=40)),
                (
                    "abstract_state",
                    models.CharField(
                        choices=[
                            ("unread", "Unread"),
                            ("partial", "Awaiting a vote"),
                            ("maybe", "Maybe"),
                            ("conflict", "Conflict"),
                            ("included", "Included"),
                            ("excluded", "Excluded"),
                            ("not_retrieved", "Not retrieved"),
                            ("duplicate", "Duplicate"),
                        ],
                        default="unread",
                        max_length=13,
                    ),
                ),
                (
                    "fulltext_state",
                    models.CharField(
                        choices=[
                            ("unread", "Unread"),
                            ("partial", "Awaiting a vote"),
                            ("maybe", "Maybe"),
                            ("conflict", "Conflict"),
                            ("included", "Included"),
                            ("excluded", "Excluded"),
                            ("not_retrieved", "Not retrieved"),
                            ("duplicate", "Duplicate"),
                        ],
                        default="unread",
                        max_length=13,
                    ),
                ),
                ("relevant", models.BooleanField(null=True)),
                ("read_order", models.PositiveBigIntegerField(null=True)),
                ("chosen", models.CharField(blank=True, max_length=10)),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="copies",
                        to="screening.citation",
                    ),
                ),
                (
                    "report_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="reports",
                        to="screening.citation",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "role",
                    models.CharField(
                        choices=[("lead", "Lead"), ("reviewer", "Reviewer"), ("observer", "Observer")],
                        default="reviewer",
                        max_length=10,
                    ),
                ),
                ("senior", models.BooleanField(default=False)),
                ("adjudicator", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
                ("unblinded_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="screening.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=screening.models.projects.new_token, max_length=40, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("lead", "Lead"), ("reviewer", "Reviewer"), ("observer", "Observer")],
                        default="reviewer",
                        max_length=10,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=150)),
                ("expires_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="screening.project"
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("fulltext", "Full text")],
                        default="abstract",
                        max_length=8,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("file", models.FileField(max_length=300, upload_to="")),
                ("name", models.CharField(max_length=255)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.citation"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.citation"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.member"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ModelRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveBigIntegerField()),
                ("strategy", models.CharField(max_length=20)),
                ("version", models.CharField(max_length=20)),
                ("seed", models.PositiveIntegerField()),
                ("parameters", models.JSONField(default=dict)),
                ("labels", models.PositiveIntegerField()),
                ("includes", models.PositiveIntegerField()),
                ("chosen", models.CharField(max_length=10)),
                ("seconds", models.FloatField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("fulltext", "Full text")], max_length=8
                    ),
                ),
                (
                    "chosen",
                    models.CharField(
                        choices=[
                            ("random", "Random"),
                            ("ranked", "Ranked"),
                            ("searched", "Searched"),
                            ("known", "Known"),
                            ("imported", "Imported"),
                            ("update", "Update"),
                        ],
                        max_length=10,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("priority", models.PositiveBigIntegerField(default=0)),
                (
                    "citation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="screening.citation",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="screening.member"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="screening.modelrun",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("fulltext", "Full text")],
                        default="abstract",
                        max_length=8,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField(max_length=10000)),
                ("key", models.CharField(blank=True, max_length=64)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.citation"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.member"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.citation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pilot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(null=True)),
                ("participants", models.ManyToManyField(related_name="pilots", to="screening.member")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pilots", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="citation",
            name="pilot",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="citations",
                to="screening.pilot",
            ),
        ),
        migrations.CreateModel(
            name="Reason",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(max_length=120)),
                ("position", models.PositiveSmallIntegerField()),
                ("retired", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reasons", to="screening.project"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.AddField(
            model_name="citation",
            name="abstract_reason",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="screening.reason",
            ),
        ),
        migrations.AddField(
            model_name="citation",
            name="fulltext_reason",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="screening.reason",
            ),
        ),
        migrations.CreateModel(
            name="BulkAction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("include", "Included"),
                            ("exclude", "Excluded"),
                            ("tag", "Tagged"),
                            ("untag", "Untagged"),
                        ],
                        max_length=7,
                    ),
                ),
                ("tag", models.CharField(blank=True, max_length=60)),
                ("size", models.PositiveIntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone", models.BooleanField(default=False)),
                ("targets", models.JSONField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="bulk_actions", to="screening.member"
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.reason"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Referral",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(choices=[("second_look", "Second Look"), ("audit", "Audit")], max_length=11)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("done", models.BooleanField(default=False)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="referrals", to="screening.citation"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="referrals",
                        to="screening.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="referrals", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedSearch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("query", models.TextField(max_length=20000)),
                ("every_days", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("last_run_at", models.DateTimeField(null=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="searches", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Simulation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(blank=True, max_length=300, upload_to="")),
                ("options", models.JSONField(default=dict)),
                ("results", models.JSONField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="simulations", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("importing", "Importing"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("undone", "Undone"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("joined_revision", models.PositiveBigIntegerField(default=0)),
                ("file", models.FileField(blank=True, max_length=300, upload_to="")),
                ("name", models.CharField(max_length=255)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("format", models.CharField(blank=True, max_length=60)),
                ("options", models.JSONField(default=dict)),
                (
                    "kind",
                    models.CharField(
                        choices=[("database", "Database"), ("register", "Register"), ("other", "Other method")],
                        default="database",
                        max_length=10,
                    ),
                ),
                ("database", models.CharField(blank=True, max_length=120)),
                ("searched_on", models.DateField(blank=True, null=True)),
                ("query", models.TextField(blank=True, max_length=50000)),
                ("read", models.PositiveIntegerField(default=0)),
                ("new", models.PositiveIntegerField(default=0)),
                ("duplicates", models.PositiveIntegerField(default=0)),
                ("rejected", models.PositiveIntegerField(default=0)),
                ("rejections", models.JSONField(default=list)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="screening.project"
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sources",
                        to="screening.savedsearch",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="citation",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="citations", to="screening.source"
            ),
        ),
        migrations.CreateModel(
            name="Stop",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("rule_met", models.BooleanField()),
                ("reason", models.TextField(blank=True, max_length=5000)),
                ("ended_at", models.DateTimeField(null=True)),
                ("stale_because", models.CharField(blank=True, max_length=200)),
                ("record", models.JSONField()),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stops", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("fulltext", "Full text")],
                        default="abstract",
                        max_length=8,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("name", models.CharField(max_length=60)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.citation"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.member"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.citation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=100)),
                ("positive", models.BooleanField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="terms", to="screening.project"
                    ),
                ),
            ],
            options={
                "ordering": ["text"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.FileField(blank=True, max_length=300, upload_to="")),
                ("name", models.CharField(max_length=255)),
                ("problem", models.TextField(blank=True)),
                ("candidates", models.JSONField(default=list)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="screening.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stage",
                    models.CharField(
                        choices=[("abstract", "Title and abstract"), ("fulltext", "Full text")],
                        default="abstract",
                        max_length=8,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("include", "Include"),
                            ("maybe", "Maybe"),
                            ("exclude", "Exclude"),
                            ("not_retrieved", "Not retrieved"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=13,
                    ),
                ),
                ("ruling", models.BooleanField(default=False)),
                ("standing", models.BooleanField(default=True)),
                ("independent", models.BooleanField(default=False)),
                ("key", models.CharField(blank=True, max_length=64)),
                ("seconds", models.FloatField(null=True)),
                (
                    "chosen",
                    models.CharField(
                        choices=[
                            ("random", "Random"),
                            ("ranked", "Ranked"),
                            ("searched", "Searched"),
                            ("known", "Known"),
                            ("imported", "Imported"),
                            ("update", "Update"),
                        ],
                        default="searched",
                        max_length=10,
                    ),
                ),
                ("read_order", models.PositiveBigIntegerField(default=0)),
                (
                    "citation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.citation"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="%(class)ss", to="screening.member"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.citation"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="screening.project",
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="screening.reason",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="screening.modelrun",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("vote", "Vote"),
                            ("change", "Changed vote"),
                            ("resolution", "Resolution"),
                            ("import", "Import"),
                            ("merge", "Merge"),
                            ("edit", "Edited citation"),
                            ("setting", "Setting"),
                            ("team", "Team"),
                            ("unblinding", "Unblinding"),
                            ("pilot", "Pilot"),
                            ("fulltext", "Full text"),
                            ("stop", "Stop"),
                        ],
                        max_length=12,
                    ),
                ),
                ("summary", models.TextField(blank=True)),
                ("detail", models.JSONField(default=dict)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "citation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.citation",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="screening.project",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.member"
                    ),
                ),
                (
                    "vote",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.vote"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                (
                    "citation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reference",
                        serialize=False,
                        to="screening.citation",
                    ),
                ),
                ("doi", models.TextField(blank=True)),
                ("pmid", models.TextField(blank=True)),
                ("year", models.PositiveSmallIntegerField(null=True)),
                ("title", models.TextField(blank=True)),
                ("authors", models.JSONField(default=list)),
                ("journal", models.TextField(blank=True)),
                ("volume", models.TextField(blank=True)),
                ("issue", models.TextField(blank=True)),
                ("pages", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("language", models.TextField(blank=True)),
                ("publication_types", models.JSONField(default=list)),
                ("mesh", models.JSONField(default=list)),
                ("keywords", models.JSONField(default=list)),
                ("abstract", models.TextField(blank=True)),
                ("record_id", models.TextField(blank=True)),
                ("line", models.PositiveIntegerField(default=0)),
                ("own", models.JSONField(default=dict)),
                ("extra", models.JSONField(default=dict)),
                ("original", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["doi"], name="screening_r_doi_2b06f0_idx"),
                    models.Index(fields=["pmid"], name="screening_r_pmid_cb9afd_idx"),
                    models.Index(
                        condition=models.Q(("abstract", "")), fields=["citation"], name="reference_no_abstract"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="screening.project",
                    ),
                ),
                ("head", models.JSONField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.modelrun"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DuplicatePair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.CharField(blank=True, max_length=200)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("open", "Open"), ("same", "Same"), ("different", "Different")],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="screening.citation",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.citation"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="duplicate_pairs",
                        to="screening.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("first", "second"), name="one_pair")],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("arguments", models.JSONField(default=dict)),
                ("key", models.CharField(db_index=True, max_length=200)),
                ("title", models.CharField(blank=True, max_length=300)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("progress", models.FloatField(null=True)),
                ("message", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="screening.project",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["state", "due_at"], name="screening_j_state_e1518b_idx")],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")), fields=("key",), name="one_running_job"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_membership"),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(fields=("citation", "stage", "member"), name="one_claim"),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                fields=["project", "abstract_state", "source", "fulltext_state"], name="citation_counts"
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(fields=["project", "abstract_state", "shuffle"], name="citation_shuffle"),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("read_order__isnull", False)),
                fields=["project", "read_order", "source", "relevant", "chosen"],
                name="citation_read",
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="citation_duplicate_of",
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(
                condition=models.Q(("report_of__isnull", False)), fields=["report_of"], name="citation_report_of"
            ),
        ),
        migrations.AddIndex(
            model_name="citation",
            index=models.Index(condition=models.Q(("pilot__isnull", False)), fields=["pilot"], name="citation_pilot"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("origin", "member", "name"), name="one_tag"),
        ),
        migrations.AddConstraint(
            model_name="term",
            constraint=models.UniqueConstraint(fields=("project", "text"), name="one_term"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["project", "stage", "standing"], name="screening_v_project_637cd8_idx"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["citation", "member"], name="vote_of_member"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                condition=models.Q(("standing", True)),
                fields=("origin", "stage", "member", "ruling"),
                name="one_standing_vote",
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True), fields=("member", "key"), name="vote_sent_once"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "id"], name="screening_e_project_e6d38a_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "kind", "id"], name="screening_e_project_864606_idx"),
        ),
    ]
