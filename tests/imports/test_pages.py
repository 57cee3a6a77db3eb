import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html

from screening import formats
from screening.models import Citation, Source, Vote
from screening.queries import pool
from screening.queries.reports import figures
from tests.factories import record, vote, work


def ris(*numbers):
    return b"".join(formats.write(map(record, numbers), "ris"))


@pytest.fixture
def lead(team, as_):
    client = as_(team.lead)

    def page(route, *ids, post=None):
        url = reverse(route, args=[team.project.pk, *ids])
        return (client.get(url) if post is None else client.post(url, post, follow=True, HTTP_REFERER=url)).text

    def upload(**files):
        return page("upload_imports", post={"files": [SimpleUploadedFile(*file) for file in files.items()]})

    def start(**fields):
        drafts = list(team.project.sources.filter(status="draft").values_list("id", flat=True))
        values = {f"file{pk}-{name}": value for pk in drafts for name, value in fields.items()}
        answer = page("preview_imports", post={"source": drafts, "start": "", **values})
        work()
        return answer

    client.page = page
    client.upload = upload
    client.start = start
    return client


def test_several_files_are_previewed_imported_and_checked_against_each_other(team, lead):
    assert "Invented other study 1" in lead.upload(first=ris(1, 2, 3), second=ris(3, 4))
    assert not Citation.objects.exists()
    lead.start(database="Embase", searched_on="2020-03-04", query="asthma")

    rows = Source.objects.order_by("id").values_list("database", "query", "read", "new", "duplicates")
    assert list(rows) == [("Embase", "asthma", 3, 3, 0), ("Embase", "asthma", 2, 1, 1)]
    page = lead.page("imports")
    assert "4 citations in the project" in page
    assert "Start screening" in page


def test_the_alphabet_can_be_named_when_it_cannot_be_detected(team, lead):
    lead.upload(polish="title\nWymyślone badanie z Łodzi\n".encode("cp1250"))
    lead.start(encoding="cp1250")
    assert Citation.objects.get().reference.title == "Wymyślone badanie z Łodzi"


def test_an_unreadable_file_is_named_and_the_others_go_on(team, lead):
    page = lead.upload(paper=b"%PDF-1.7", good=ris(1))
    assert "paper cannot be imported. This is a PDF" in page
    assert [source.name for source in Source.objects.all()] == ["good"]


def test_a_file_that_breaks_part_of_the_way_changes_nothing(team, lead):
    packed = gzip.compress(ris(*range(4000)).replace(b"Results", "Résultats".encode()))
    lead.upload(cut=packed[:-200])
    lead.start()
    assert "damaged or cut short" in lead.page("imports")
    assert not Citation.objects.exists()
    lead.page("discard_import", Source.objects.get().pk, post={})
    assert not Source.objects.exists()


def test_rejections_are_listed_with_line_and_reason(team, lead):
    lead.upload(table=b"title,abstract,year\nAn invented trial,Text,2001\n,,2002\n")
    lead.start()
    source = Source.objects.get()
    assert source.read == 2
    assert source.new == 1
    assert source.rejected == 1
    assert source.rejections[0]["line"] == 3
    assert "no title, abstract, PMID or DOI" in lead.page("import", source.pk)


def test_the_same_file_goes_in_twice_only_on_purpose(team, lead):
    lead.upload(first=ris(1))
    lead.start()
    assert "This very file was imported" in lead.upload(renamed=ris(1))
    assert "tick the box" in lead.start()
    assert pool.records(team.project).count() == 1
    lead.start(again="on")
    assert pool.records(team.project).count() == 2
    assert pool.citations(team.project).count() == 1


def test_unknown_columns_wait_for_a_mapping(team, lead):
    assert "which column holds the title" in lead.upload(table=b"what,gist\nAn invented trial,Its gist\nAnother,More\n")
    lead.start()
    assert not Citation.objects.exists()
    lead.start(column0="title", column1="abstract")
    assert pool.citations(team.project).earliest("id").reference.abstract == "Its gist"


@pytest.mark.parametrize(("choice", "states"), [("", ["unread"] * 2), ("column:label", ["included", "excluded"])])
def test_a_label_column_counts_only_when_asked_for(team, lead, choice, states):
    lead.upload(table=b"title,label\nAn invented trial,1\nAn invented survey,0\n")
    lead.start(decisions=choice)
    assert [citation.abstract_state for citation in pool.citations(team.project).order_by("id")] == states


def test_undo_accounts_for_the_votes_and_restoring_brings_them_back(team, lead):
    lead.upload(first=ris(1, 2), second=ris(2, 3))
    lead.start()
    first = Source.objects.get(name="first")
    for citation in first.citations.all():
        vote(team.ann, citation, "include")
    page = lead.page("import", first.pk)
    assert "<b>1 citation</b> will leave the project, 1 of them included. <b>1 vote</b>" in page
    assert "found it too, with 1 vote" in page

    lead.page("undo_import", first.pk, post={})
    work()
    assert pool.counts(team.project)["abstract"] == {"included": 1, "unread": 1}
    lead.page("redo_import", first.pk, post={})
    work()
    assert pool.counts(team.project)["abstract"] == {"included": 2, "unread": 1, "duplicate": 1}
    assert Vote.objects.count() == 2


def test_an_unreadable_file_on_the_home_page_makes_no_project(team, as_):
    client = as_(team.ann)
    response = client.post(
        reverse("project_from_files"), {"files": SimpleUploadedFile("a.txt", b"\0\1\2")}, follow=True
    )
    assert "a.txt cannot be imported" in response.text
    assert team.ann.user.memberships.count() == 1


def test_the_choice_of_decisions_stands_once_and_within_what_a_new_mapping_redraws(team, lead):
    page = lead.upload(table=b"what,label\nAn invented trial,1\nAn invented survey,0\n")
    pk = Source.objects.get().pk
    redrawn = lead.page("preview_imports", post={"source": pk, f"file{pk}-column0": "title"})
    for shown in (page, redrawn):
        [box] = html.fromstring(shown).xpath(f"//select[@name='file{pk}-decisions']")
        assert f"sample-{pk}" in [parent.get("id") for parent in box.iterancestors()]


def test_decisions_beyond_what_the_preview_reads_are_still_offered(team, lead):
    undecided = "".join(f"rayyan-{number},Invented {number},{'long ' * 4100},\n" for number in range(1, 502))
    last = 'rayyan-900,Invented last,,"RAYYAN-INCLUSION: {""Kim""=>""Included""}"\n'
    assert "Bring along its decisions" in lead.upload(rayyan=f"key,title,filler,notes\n{undecided}{last}".encode())


def test_decisions_that_were_left_behind_are_named_and_can_be_brought_along_later(team, lead):
    lead.upload(table=b"title,Screened\nInvented trial,Include\nInvented survey,Exclude - animals\nInvented essay,hm\n")
    lead.start()
    source = Source.objects.get()
    assert "Left in the file" in lead.page("imports")
    assert "the column “Screened” seems to hold some" in lead.page("import", source.pk)

    vote(team.ann, source.citations.get(reference__title="Invented survey"), "include")
    lead.page("bring_decisions", source.pk, post={"decisions": "column:Screened"})
    work()
    assert pool.counts(team.project)["abstract"] == {"included": 1, "conflict": 1, "unread": 1}
    assert Vote.objects.get(decision="exclude").reason.label == "animals"
    page = lead.page("import", source.pk)
    assert "Brought along 2 decisions on 2 records." in page
    assert "<td>hm</td>" in page
    assert "Bring decisions along now" not in page


def test_covidences_list_of_excluded_full_texts_passes_the_first_stage_and_fails_the_second(team, lead):
    rows = "Invented trial,#1,Exclusion reason: Wrong population; \nInvented survey,#2,\n"
    assert "comes from a screening tool" in lead.upload(excluded=f"Title,Covidence #,Notes\n{rows}".encode())
    lead.start(decisions="all:exclude", stage="fulltext")
    outcomes = pool.citations(team.project).order_by("id").values_list("fulltext_state", "fulltext_reason__label")
    assert pool.counts(team.project)["abstract"] == {"included": 2}
    assert list(outcomes) == [("excluded", "Wrong population"), ("excluded", "No reason given")]


def test_a_reference_typed_in_is_counted_under_other_methods_and_can_be_undone(team, lead):
    lead.upload(search=ris(1))
    lead.start()
    lead.page("add_reference", post={"title": "An invented thesis", "authors": "Berg AB; Li W", "year": "2019"})
    lead.page("add_reference", post={"title": record(1).title, "doi": f"https://doi.org/{record(1).doi}"})
    work()
    other_methods = figures.flow(team.project).arms[1].counts()
    assert other_methods["other_Hand searching"] == 2
    assert other_methods["duplicates"] == 1
    typed = Source.objects.get(name="An invented thesis")
    assert typed.citations.get().reference.authors == ["Berg AB", "Li W"]

    lead.page("undo_import", typed.pk, post={})
    work()
    assert pool.citations(team.project).count() == 1


def test_a_typed_reference_with_a_broken_doi_is_refused_and_not_lost(team, lead):
    page = lead.page("add_reference", post={"title": "An invented thesis", "doi": "1000/abc"})
    assert "is not a DOI" in page
    assert 'value="An invented thesis"' in page
    assert not Source.objects.exists()
