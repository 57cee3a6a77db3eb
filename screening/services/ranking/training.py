"""What the ranking worker does: learn from a snapshot of a project, and publish. Web processes never import this."""

import time
from dataclasses import asdict, replace

import numpy as np

from screening import __version__
from screening.learning import links, second_votes, team
from screening.learning.settings import DEFAULT_STRATEGY, VERSION
from screening.learning.votes import Selected
from screening.models import Estimate, Insight, Job, ModelRun, Project, Ranking, Stage
from screening.queries import model_runs, pool
from screening.queries.language_model import answers, influence
from screening.queries.votes import targeted
from screening.rules.consensus import State
from screening.services.core import jobs
from screening.services.ranking import feature_store, snapshots

HEAD = 1000  # enough for a team to read on for a long while if the worker is down
SURPRISES = 200  # more than are shown, since only those that are still settled exclusions are
QUIET_SECONDS = 1  # the stop is assessed this long after a ranking, so that it never delays the next one
REREAD_PER_SECOND = 1000  # citations: several times slower than a build, so that a run of merges costs few builds


def rank(job: Job) -> None:
    assert job.project
    started = time.perf_counter()
    snapshot = snapshots.take(job.project)
    if snapshot is None:
        return
    learner = snapshot.learner
    batch_size = job.project.batch_size
    ranking = learner.rank(snapshot.labels, batch_size)
    run = ModelRun(
        project=job.project,
        revision=snapshot.revision,
        strategy=learner.strategy,
        version=str(VERSION),
        seed=learner.seed,
        parameters={
            "batch_size": batch_size,
            "corpus_revision": snapshot.cached.text_revision,
            "siftwell_version": __version__,
            "links": learner.strategy == DEFAULT_STRATEGY and links.SPACE in learner.features.spaces,
        },
        labels=len(snapshot.labels),
        includes=sum(label.relevant for label in snapshot.labels),
        chosen=ranking.chosen,
        seconds=time.perf_counter() - started,
    )
    if learner.advice:
        model = answers.use_of(job.project).model
        run.parameters |= {"language_model": model, "language_weight": round(ranking.language_weight, 3)}
    head = snapshot.cached.ids[ranking.order[:HEAD]].tolist()
    project = job.project
    # Not under the project's lock, for which votes would wait: only one ranking job of a project runs at a time.
    with jobs.transaction_if_owned(job):
        if Ranking.objects.filter(project=project, run__revision__gt=snapshot.revision).exists():
            return
        run.save()
        if not Ranking.objects.filter(project=project).update(run=run, head=head):
            Ranking.objects.create(project=project, run=run, head=head)
        if ranking.batch < batch_size:
            sooner = run.revision + ranking.batch
            Project.objects.filter(pk=project.pk, rank_at__gt=sooner).update(rank_at=sooner)
        jobs.enqueue("assess", project, delay=QUIET_SECONDS)
        if not snapshot.cached.exact:
            jobs.enqueue("reread", project, delay=QUIET_SECONDS + len(snapshot.cached.ids) / REREAD_PER_SECOND)
    if targeted.applies(project):
        _publish_second_votes(job, project)


def reread(job: Job) -> None:
    """Catch up on merges and edited text, while rankings go on from the older features."""
    project = job.project
    assert project
    cached = feature_store.exact(project)
    feature_store.keep(project, cached)
    run = model_runs.last_run(project)
    if run and run.parameters.get("corpus_revision") != cached.text_revision:
        jobs.enqueue("rank", project)


def assess(job: Job) -> None:
    """For a `viewer`, the votes that are hidden from them play no part."""
    project = job.project
    assert project
    viewer = project.members.filter(pk=job.arguments.get("viewer")).first()
    snapshot = snapshots.take(project, viewer, with_votes=True)
    if snapshot is None:
        return
    model_say = _say_of_language_model(snapshot)
    latest = project.estimates.filter(viewer=viewer).order_by("id").last()  # the only one that pages go by
    if latest and _is_up_to_date(latest, snapshot, model_say):
        return
    settings = project.stop_settings
    advised = set(snapshot.rows_of(influence.read_on_advice(project)))
    read_on_advice = sum(label.row in advised for label in snapshot.labels)
    assessment = snapshot.learner.assess(
        snapshot.labels, settings, snapshot.read_before_growth, read_on_advice, snapshot.drawn_before_growth
    )
    assessment = replace(assessment, diagnostics=assessment.diagnostics | model_say)
    overall = team.assess(snapshot.readings, assessment, settings, project.second_votes)
    Estimate.objects.create(
        project=project, viewer=viewer, revision=snapshot.revision, assessment=asdict(assessment), team=asdict(overall)
    )
    feature_store.keep(project, snapshot.cached)


def inspect(job: Job) -> None:
    assert job.project
    snapshot = snapshots.take(job.project)
    if snapshot is None:
        return
    learner = snapshot.learner
    labels = snapshot.labels
    # Blind members see the insight too. Hidden votes are left out, or it would tell what a colleague has included.
    blind = pool.at_stage(job.project, Stage.ABSTRACT, State.PARTIAL).values_list("id", flat=True)
    hidden = set(blind) if job.project.blind else set()
    visible = [label for label in labels if snapshot.cached.ids[label.row] not in hidden]
    terms = learner.strongest_terms(visible)
    Insight(
        project=job.project,
        revision=snapshot.revision,
        positive_terms=list(dict.fromkeys(term.text for term in terms if term.weight > 0)),
        negative_terms=list(dict.fromkeys(term.text for term in reversed(terms) if term.weight < 0)),
        surprises=snapshot.cached.ids[learner.surprises(visible, SURPRISES)].tolist(),
        paper_relevant=len(np.setdiff1d(learner.flagged(visible), [label.row for label in labels])),
    ).save()


def _say_of_language_model(snapshot: snapshots.Snapshot) -> dict[str, float]:
    """For pages, and not for the stopping rule. In an estimate, it leaves out the same hidden votes as the rest."""
    learner = snapshot.learner
    if learner.advice is None:
        return {}
    return {
        "language_weight": round(learner.language_weight(snapshot.labels), 2),
        "follows_advice": int(learner.follows_advice(snapshot.labels)),
    }


def _is_up_to_date(estimate: Estimate, snapshot: snapshots.Snapshot, model_say: dict[str, float]) -> bool:
    """Votes can be hidden or shown, and a language model can read on, without a new revision."""
    assessment = model_runs.assessment(estimate)
    has_same_labels = estimate.revision == snapshot.revision and assessment.read == len(snapshot.labels)
    return has_same_labels and model_say.items() <= assessment.diagnostics.items()


def _publish_second_votes(job: Job, project: Project) -> None:
    """Reading every vote takes a while in a large review, so this comes after the ranking is out."""
    snapshot = snapshots.take(project, with_votes=True)
    if snapshot is None:
        return
    queue = second_votes.queue(snapshot.learner, snapshot.readings, project.stop_settings)
    asked_for = [(int(snapshot.cached.ids[row]), selected) for row, selected in queue[:HEAD]]
    asked_for += [(pk, Selected.ROUTINE) for pk in targeted.awaiting_a_senior(project)[:HEAD]]
    with jobs.transaction_if_owned(job):
        stored = [{"citation": pk, "selected": selected} for pk, selected in asked_for]
        Ranking.objects.filter(project=project).update(second_votes=stored)
