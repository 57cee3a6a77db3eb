import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from screening.errors import UserError
from screening.models import Vocabulary
from screening.services.ranking import vocabularies
from sentences.models import MapCategory
from sentences.services import categories
from tests.factories import work
from tests.sentences.helpers import cell, listed, map_counts, type_in

DRUGS = ["aspirin 75 mg", "acetylsalicylic acid", "oral acetylsalicylic acid", "ibuprofen"]


@pytest.fixture
def trials(team, store):
    citations = store(*[""] * len(DRUGS))
    work()
    for citation, drug in zip(citations, DRUGS, strict=True):
        type_in(team.ann, citation, "intervention", drug)
        type_in(team.ann, citation, "outcome", "pain")
    return citations


def rows(get):
    return {intervention: count for (intervention, _), count in map_counts(get("evidence_map")).items()}


def test_merged_categories_are_one_row_that_opens_and_finds_their_studies(team, trials, get):
    apart = rows(get)
    merged = categories.merge(team.ann, "intervention", ["aspirin", "ibuprofen"], "Painkillers")
    assert rows(get) == {"Painkillers": 2, "acetylsalicylic acid": 2}
    assert listed(get(with_intervention="Painkillers")) == [trials[0].pk, trials[3].pk]
    assert listed(get(intervention="painkiller")) == [trials[0].pk, trials[3].pk]
    assert listed(get(intervention="aspirin")) == [trials[0].pk]
    assert cell(trials[0], "intervention").texts == ["aspirin 75 mg"]

    categories.split(team.bo, merged.pk)
    assert rows(get) == apart


def test_renaming_twice_or_onto_another_name_leaves_one_category(team, trials, get):
    categories.merge(team.ann, "intervention", ["aspirin"], "Salicylates")
    categories.merge(team.bo, "intervention", ["Salicylates"], "NSAIDs")
    categories.merge(team.ann, "intervention", ["ibuprofen"], "NSAIDs")
    assert rows(get)["NSAIDs"] == 2
    assert MapCategory.objects.count() == 1


def test_a_route_has_a_row_of_its_own_only_once_the_team_names_it(team, trials, get):
    assert rows(get) == {"acetylsalicylic acid": 2, "aspirin": 1, "ibuprofen": 1}
    categories.merge(team.ann, "intervention", ["oral acetylsalicylic acid"], "By mouth")
    assert rows(get) == {"acetylsalicylic acid": 2, "By mouth": 1, "aspirin": 1, "ibuprofen": 1}


def test_a_category_needs_a_name(team):
    with pytest.raises(UserError, match="a name"):
        categories.merge(team.ann, "outcome", ["pain"], " ?! ")


def test_the_page_merges_and_keeps_what_was_typed_after_a_slip(team, trials, get, as_):
    url = reverse("name_category", args=[team.project.pk])
    slip = as_(team.ann).post(url, {"role": "intervention", "name": "Painkillers"})
    assert slip.status_code == 422
    assert 'value="Painkillers"' in slip.text

    as_(team.ann).post(url, {"role": "intervention", "name": "Painkillers", "categories": ["aspirin", "ibuprofen"]})
    assert [each.name for each in get("map_categories", containing="ibu").context["page"]] == ["Painkillers"]


def test_a_vocabulary_joins_synonyms_in_map_and_search_until_it_is_removed(team, trials, get):
    apart = rows(get)
    table = b"name\tsynonyms\nAspirin\tAcetylsalicylic Acid|Acetysal\nIbuprofen\tBrufen\nParacetamol\tAcetaminophen\n"
    vocabularies.add(ContentFile(table, "invented.tsv"))
    work()
    assert "Synonyms are being looked up" in get("evidence_map").text
    work()
    assert "Synonyms are being looked up" not in get("evidence_map").text
    assert rows(get) == {"aspirin": 3, "ibuprofen": 1}
    assert listed(get(intervention="acetysal")) == [each.pk for each in trials[:3]]

    type_in(team.ann, trials[3], "intervention", "paracetamol")
    get("evidence_map")
    work()
    assert listed(get(intervention="acetaminophen")) == [trials[3].pk]

    type_in(team.ann, trials[3], "intervention", "ibuprofen")
    vocabularies.remove(Vocabulary.objects.get())
    assert rows(get) == apart
