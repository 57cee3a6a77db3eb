"""A project at one moment, as the learner takes it. Only workers import this."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from screening.learning.learner import Learner
from screening.learning.settings import Label
from screening.learning.votes import Reading
from screening.models import Member, Project
from screening.queries import model_runs, pool
from screening.queries.language_model import answers
from screening.queries.stopping import evidence, totals
from screening.queries.votes import readings
from screening.services.ranking import feature_store


@dataclass(frozen=True)
class Snapshot:
    revision: int
    cached: feature_store.Cached
    learner: Learner
    labels: list[Label]
    # These three are given only if the votes were asked for.
    readings: list[Reading] = field(default_factory=list)  # the labels with their votes
    read_before_growth: int = 0
    drawn_before_growth: list[int] = field(default_factory=list)

    def rows_of(self, citation_ids: Iterable[int]) -> list[int]:
        return sorted(_rows(self.cached, list(citation_ids)).values())


def take(project: Project, viewer: Member | None = None, *, with_votes: bool = False) -> Snapshot | None:
    """None for an empty pool. The labels are no older than the revision, which was read first."""
    while True:
        corpus_revision = project.corpus_revision
        cached = feature_store.available(project)
        project.refresh_from_db()  # building features takes long enough for much to happen
        if project.corpus_revision == corpus_revision:
            break
    if not len(cached.ids):
        return None
    scores = _language_scores(project, cached)
    learner = Learner(cached.features, project.strategy, model_runs.prior(project), project.seed, scores)
    if with_votes or viewer:
        set_aside = evidence.set_aside(project)  # before the labels, which errs on the safe side
        by_id = totals.readings_for(viewer) if viewer else readings.in_order(project)
        rows = _rows(cached, [reading.row for reading in by_id])
        by_row = [replace(reading, row=rows[reading.row]) for reading in by_id if reading.row in rows]
        read_before = len(rows.keys() & set_aside.read_before)
        drawn_before = [place for place, pk in enumerate(rows) if pk in set_aside.drawn_before]
        labels = [reading.label for reading in by_row]
        return Snapshot(project.revision, cached, learner, labels, by_row, read_before, drawn_before)
    read = pool.reading_order(project)
    rows = _rows(cached, [each.citation_id for each in read])
    labels = [Label(rows[each.citation_id], each.relevant, each.chosen) for each in read if each.citation_id in rows]
    return Snapshot(project.revision, cached, learner, labels)


def _language_scores(project: Project, cached: feature_store.Cached) -> np.ndarray | None:
    """None unless a language model is on and has read something."""
    by_citation = answers.current_scores(project) if project.has_briefings else {}
    if not by_citation:
        return None
    return np.array([by_citation.get(pk, np.nan) for pk in cached.ids.tolist()])


def _rows(cached: feature_store.Cached, citation_ids: list[int]) -> dict[int, int]:
    """Each citation's row in the features, in the order given. One that has only just joined has none."""
    rows = np.searchsorted(cached.ids, citation_ids).clip(max=len(cached.ids) - 1)
    found = zip(citation_ids, cached.ids[rows].tolist(), rows.tolist(), strict=True)
    return {pk: row for pk, id_in_row, row in found if pk == id_in_row}
