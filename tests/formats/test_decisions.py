import io
import json
import re
from dataclasses import replace

import pytest

from screening import formats
from screening.formats import Carried, Note, Record, carried
from screening.formats.readers.decisions import Ballot
from tests.formats.helpers import one, read, ris


def test_rayyan_gives_each_reviewers_vote_with_reasons_labels_and_notes():
    note = (
        'Cited by 3 | RAYYAN-INCLUSION: {"Ana"=>"Excluded", "Bo"=>"Maybe"} | RAYYAN-LABELS: rct,adults | '
        'RAYYAN-EXCLUSION-REASONS: wrong dose | USER-NOTES: {"Ana"=>["see \\"Table 2\\", [sic]", "ask"]}'
    )
    assert carried(one(ris(f"N1  - {note}"))) == Carried(
        decision=None,
        votes={"Ana": "exclude", "Bo": "maybe"},
        reasons=["wrong dose"],
        notes=[Note('see "Table 2", [sic]', "Ana"), Note("ask", "Ana")],
        labels=["rct", "adults"],
    )


def test_votes_that_agree_are_the_decision():
    assert (
        carried(Record(extra={"notes": 'RAYYAN-INCLUSION: {"A"=>"Included", "B"=>"Included"}'})).decision == "include"
    )


def test_asreview_leaves_unseen_records_undecided():
    items = read("title,included,asreview_ranking,exported_notes_1\nA,1,1,good\nB,0,2,\nC,,3,\nD,-1,4,\n")
    assert [carried(item).decision for item in items] == ["include", "exclude", None, None]
    assert carried(items[0]).notes == [Note("good")]
    notes = ("<p>ASReview_relevant</p>", "ASReview_irrelevant", "ASReview_not_seen")
    assert [carried(one(ris(f"N1  - {note}"))).decision for note in notes] == ["include", "exclude", None]


def test_abstrackrs_zero_means_maybe():
    first, second = read(
        "(internal) id,title,tags,consensus,labeled_at,ana,labeled_at,bo,labeled_at,outcome notes (bo)\n"
        '1,A,"x,y",o,,0,2024-01-01,-1,2024-01-01,none given\ncitations that are not yet labeled by anyone\n2,B\n'
    )
    assert carried(first) == Carried(
        None, {"ana": "maybe", "bo": "exclude"}, [], [Note("outcome: none given", "bo")], ["x", "y"]
    )
    assert carried(first, "ana").decision == "maybe"
    assert carried(second) == Carried()


def test_abstrackrs_votes_survive_a_trip_through_pandas():
    record = one("(internal) id,title,consensus,ana,bo\n1,A,x,1.0,-1.0\n")
    assert carried(record).votes == {"ana": "include", "bo": "exclude"}


@pytest.mark.parametrize(
    ("value", "decision"), [("1", "include"), (" No", "exclude"), ("Maybe", "maybe"), ("-1", None), ("", None)]
)
def test_a_label_column_counts_only_when_named(value, decision):
    record = Record(extra={"keep": value, "notes": "A database's own note"})
    assert carried(record) == Carried()
    assert carried(record, "keep").decision == decision


@pytest.mark.parametrize(
    "value",
    [
        "Exclude - wrong population",
        "excluded: wrong population",
        "EXCLUDE (wrong population)",
        "Exclude–wrong population",
        "Exclude wrong population",
        "Excluded due to wrong population",
        "No, wrong population",
    ],
)
def test_what_follows_an_exclusion_is_its_reason(value):
    assert carried(Record(extra={"keep": value}), "keep") == Carried("exclude", reasons=["wrong population"])


def test_what_follows_an_inclusion_is_a_note():
    found = carried(Record(extra={"keep": "Include - check the dose"}), "keep")
    assert found == Carried("include", notes=[Note("check the dose")])


@pytest.mark.parametrize(
    "value", ["-1", "incldue", "No abstract", "no-show", "in vitro", "Include/Exclude", "Exclude - maybe", "Exclude?"]
)
def test_a_value_that_is_not_plainly_a_decision_is_listed_and_not_guessed(value):
    assert carried(Record(extra={"keep": value}), "keep") == Carried(unreadable=[value])


def test_decisions_far_down_a_file_are_seen_by_its_preview():
    undecided = "".join(f"rayyan-{number},Invented {number},,\n" for number in range(1, 700))
    last = 'rayyan-700,Invented last,"RAYYAN-INCLUSION: {""Kim""=>""Included""}",yes\nrayyan-701,Invented,,no\n'
    look = formats.preview(io.BytesIO(f"key,title,notes,ours\n{undecided}{last}".encode()))
    assert look.decisions.decisions == 1
    assert look.label_columns == ["ours"]


def test_todays_abstrackr_export_gives_votes_resolutions_tags_and_notes():
    citation = {
        "id": 1,
        "title": "Invented trial",
        "labels": [{"user_id": 3, "email": "ana@example.org", "value": 0}, {"user_id": 4, "value": -1}],
        "resolution_labels": [{"user_id": 3, "email": "ana@example.org", "value": 1}],
        "tags": [{"name": "rct", "user_id": 3}, {"name": "adults", "user_id": 4}],
        "notes": [{"general": "Ask", "outcome": "None given", "population": None, "email": "ana@example.org"}],
    }
    unscreened = {"id": 2, "title": "Invented survey", "labels": [], "resolution_labels": [], "tags": [], "notes": []}
    first, second = read(f"{json.dumps(citation)}\n{json.dumps(unscreened)}\n")
    assert carried(first) == Carried(
        decision="include",
        ruled_by="ana@example.org",
        votes={"ana@example.org": "maybe", "Abstrackr user 4": "exclude"},
        notes=[Note("Ask", "ana@example.org"), Note("outcome: None given", "ana@example.org")],
        labels=["rct", "adults"],
    )
    assert carried(second) == Carried()


def test_a_covidence_list_takes_its_reasons_and_notes_from_the_file():
    notes = "Exclusion reason: Wrong outcomes; Ana Berg (2025-01-31 09:30:00)(Select): pain; not falls; "
    record = Record(extra={"Covidence #": "#7", "Notes": notes, "Tags": "ongoing; ask"})
    assert carried(record, decide_all="exclude", stage="fulltext") == Carried(
        decision="include",
        notes=[Note("pain; not falls", "Ana Berg")],
        labels=["ongoing", "ask"],
        fulltext=Carried("exclude", reasons=["Wrong outcomes"]),
    )


EXPORTED = {
    "decision": "included",
    "vote: Ana": "include",
    "abstract_decision": "included",
    "abstract_votes": "Ana: include",
    "fulltext_decision": "excluded",
    "fulltext_reason": "Wrong dose (adults)",
    "fulltext_votes": "Bo: exclude (Wrong dose (adults))",
    "siftwell_id": "5",
}
BOTH_STAGES = Carried(
    "include", {"Ana": "include"}, fulltext=Carried("exclude", {"Bo": "exclude"}, ["Wrong dose (adults)"])
)


def exported_as_ris():
    record = Record(title="Invented trial", mesh=["Asthma", "Zinc"], extra=EXPORTED)
    return b"".join(formats.write([record], "ris", list(EXPORTED))).decode()


def test_a_full_text_export_of_the_first_release_keeps_each_decision_at_its_stage():
    extra = EXPORTED | {"decision": "excluded", "vote: Ana": "", "vote: Bo": "exclude"}
    assert carried(Record(extra=extra)) == BOTH_STAGES


def test_an_edited_decision_beats_the_columns_that_it_repeated():
    found = carried(Record(extra=EXPORTED | {"decision": "Exclude - animals"}))
    assert found.ballots()[-1] == Ballot("", "exclude", "animals", ruling=True)


@pytest.mark.parametrize(
    ("added", "decision"),
    [
        ({"asreview_label": "0.0"}, "exclude"),
        ({"included": "0", "asreview_ranking": "3"}, "exclude"),
        ({"asreview_label": ""}, "include"),
    ],
)
def test_asreviews_label_beats_the_decision_that_was_exported_to_it(added, decision):
    assert carried(Record(extra=EXPORTED | added)).decision == decision


def test_asreviews_notes_in_our_ris_give_the_label_and_the_note():
    added = 'N1  - ASReview_irrelevant\r\nN1  - asreview_label: 0\r\nN1  - asreview_note: "Mice"\r\nDP  -'
    record = one(exported_as_ris().replace("DP  -", added))
    assert carried(record).decision == "exclude"
    assert carried(record).notes == [Note("Mice")]
    assert record.mesh == ["Asthma", "Zinc"]


@pytest.mark.parametrize(
    "added", ['N1  - <div data-schema-version="9"><p>Ask the authors</p></div>', "Ask the authors"]
)
def test_a_note_added_in_a_reference_manager_stays_a_note(added):
    as_html = re.sub(r"N1  - (.*)\r", r"N1  - <p>\1</p>\r", exported_as_ris())
    record = one(as_html.replace("DP  -", f"{added}\r\nDP  -"))
    assert record.mesh == ["Asthma", "Zinc"]
    assert carried(record) == replace(BOTH_STAGES, notes=[Note("Ask the authors")])


def test_our_notes_are_read_from_zoteros_csv_too():
    notes = "; ".join(f"<p>Siftwell [{name}]: {value}</p>" for name, value in EXPORTED.items())
    assert carried(one(f'Title,Notes\nInvented trial,"{notes}"\n')) == BOTH_STAGES


@pytest.mark.parametrize("respell", [str.upper, str.title, str.lower])
@pytest.mark.parametrize(
    "extra",
    [
        {"notes": 'RAYYAN-INCLUSION: {"Ana"=>"Included"}'},
        {"Covidence #": "#7", "Notes": "Exclusion reason: Wrong dose; ", "Tags": "ask"},
        {"(internal) id": "1", "(source) id": "1", "consensus": "-1", "tags": "ask"},
        {"labels": '{"user_id": 3, "value": 1}', "resolution_labels": '{"user_id": 4, "value": -1}'},
        {"included": "1", "asreview_ranking": "3", "exported_notes_1": "Ask"},
        {"asreview_label": "0", "asreview_user_name": "Ana", "asreview_note": "Mice"},
        {name: value for name, value in EXPORTED.items() if name != "vote: Ana"} | {"tags": "ask", "notes": "Ask"},
        {"notes": "Siftwell [decision]: excluded"},
    ],
    ids=["Rayyan", "Covidence", "Abstrackr", "Abstrackr JSON", "ASReview 1", "ASReview 2", "Siftwell", "Zotero"],
)
def test_a_tools_headers_are_known_in_any_letter_case(extra, respell):
    expected = carried(Record(extra=extra))
    assert expected != Carried()
    assert carried(Record(extra={respell(name): value for name, value in extra.items()})) == expected


def test_the_names_in_headers_keep_their_letter_case():
    assert carried(Record(extra={"Vote: McKay": "include"})).votes == {"McKay": "include"}
    assert carried(Record(extra={"ASReview_Tag_RCT": "1"})).labels == ["RCT"]
    abstrackr = carried(Record(extra={"(Internal) ID": "1", "McKay": "1", "General Notes (McKay)": "Ask"}))
    assert abstrackr == Carried("include", {"McKay": "include"}, notes=[Note("Ask", "McKay")])


def test_of_two_headers_that_differ_by_case_the_tools_own_counts():
    record = Record(extra={"decision": "include", "Decision": "exclude"})
    assert carried(record).decision == "include"
    assert carried(record, "Decision").decision == "exclude"


def test_a_decision_column_added_to_covidences_list_keeps_its_reasons_and_tags():
    extra = {"Covidence #": "#7", "Notes": "Exclusion reason: Wrong dose; ", "Tags": "ask;rct", "Decision": "No"}
    assert carried(Record(extra=extra)) == Carried("exclude", reasons=["Wrong dose"], labels=["ask", "rct"])


@pytest.mark.parametrize(("header", "tool"), [("COVIDENCE #", "Covidence"), ("(Internal) ID", "Abstrackr")])
def test_a_tool_is_named_whatever_the_case_of_its_headers(header, tool):
    assert formats.preview(io.BytesIO(f"Title,{header}\nInvented trial,7\n".encode())).database == tool


@pytest.mark.parametrize("header", ["decision", "Decision"])
def test_a_decision_column_added_to_rayyans_export_settles_it_and_loses_nothing(header):
    notes = (
        'Cited by 3 | RAYYAN-INCLUSION: {"Ana"=>"Included", "Bo"=>"Excluded"} | RAYYAN-LABELS: rct | '
        'RAYYAN-EXCLUSION-REASONS: wrong dose | USER-NOTES: {"Ana"=>["Ask"]}'
    )
    record = Record(extra={"notes": notes, header: "Exclude"})
    settled = Carried("exclude", reasons=["wrong dose"], notes=[Note("Ask", "Ana")], labels=["rct"])
    assert carried(record, header) == settled
    assert carried(record) == replace(settled, votes={"Ana": "include", "Bo": "exclude"})


def test_covidences_reasons_outlast_an_added_decision_without_its_column_of_numbers():
    extra = {"Notes": "Exclusion reason: Wrong dose; ", "Decision": "No"}
    assert carried(Record(extra=extra)) == Carried("exclude", reasons=["Wrong dose"])


def test_a_remark_in_a_named_column_of_decisions_becomes_one_note():
    record = Record(extra={"Decision": "Include - ask the authors"})
    assert carried(record, "Decision") == Carried("include", notes=[Note("ask the authors")])


def test_a_second_header_in_capitals_does_not_hide_the_first():
    record = Record(extra={"Notes": 'RAYYAN-INCLUSION: {"Ana"=>"Included"}', "NOTES": ""})
    assert carried(record).votes == {"Ana": "include"}
