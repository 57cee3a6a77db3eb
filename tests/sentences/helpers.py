"""What a reviewer does to a study, and what the pages then show."""

from screening.services.core import locking
from screening.services.duplicates import merged_copies
from sentences import tagger
from sentences.queries import studies, tags
from sentences.rules.cell_editing import Typed
from sentences.services import correcting, tagging
from tests import factories
from tests.mock_tagger import ABSTRACT


def cell(citation, column):
    citation.refresh_from_db()
    return studies.of_citation(citation.project, citation).cell(column)


def sentence(citation, place):
    return tags.of(citation).sentences[place]


def span(words):
    return ABSTRACT.index(words), ABSTRACT.index(words) + len(words)


def mark(member, citation, place, words, label):
    """Mark these words, at their first place in the abstract from that sentence on."""
    found = sentence(citation, place)
    start = tags.of(citation).abstract.index(words, max(found.start - 1, 0))
    correcting.mark_phrase(member, citation.pk, found.stamp, start, start + len(words), label)


def label(member, citation, place, name, on=True):
    correcting.label_sentence(member, citation.pk, sentence(citation, place).stamp, name, on)


def type_in(member, citation, role, *texts, seen=None):
    correcting.set_entries(member, citation.pk, role, [Typed(text) for text in texts], seen)


def confirm_all(member, citation):
    correcting.confirm_all(member, citation.pk, studies.of(member, citation.pk).stamp(citation.pk))


def retag(team, monkeypatch, tag):
    monkeypatch.setattr(tagger, "VERSION", "next")
    monkeypatch.setattr(tagger, "tag", tag)
    tagging.catch_up(team.project)
    factories.work()


def merge(team, copy, main_copy):
    with locking.locked(team.project):
        merged_copies.set_main_copies({copy.pk: main_copy.pk})
        merged_copies.reconcile(team.project, [main_copy.pk])


def listed(response):
    return [row.reference.pk for row in response.context["rows"]]


def map_counts(response):
    rows = response.context["map"].rows
    return {(row.name, square.outcome.name): square.studies for row, squares in rows for square in squares}
