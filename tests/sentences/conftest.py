import pytest
from django.urls import reverse

from tests import factories
from tests.mock_tagger import ABSTRACT


@pytest.fixture
def store(team):
    """`store(abstract, ...)` adds a citation for each. Only tagging is left for `work` to do."""

    def add(*abstracts, include=True, **fields):
        records = [factories.record(number, abstract=text, **fields) for number, text in enumerate(abstracts)]
        citations = factories.citations(team.project, records)
        for citation in citations if include else ():
            factories.vote(team.lead, citation, "include")
        team.project.jobs.filter(kind="rank").delete()
        return citations

    return add


@pytest.fixture
def study(store):
    """One included citation, tagged."""
    [citation] = store(ABSTRACT)
    factories.work()
    return citation


@pytest.fixture
def get(team, as_):
    """Fetch one of the project's pages, by default the table, as Ann."""

    def fetch(route="evidence", *arguments, member=team.ann, **query):
        return as_(member).get(reverse(route, args=[team.project.pk, *arguments]), query)

    return fetch
