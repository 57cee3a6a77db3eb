"""What is merged, queried and left alone. Every record here is invented."""

from dataclasses import replace
from itertools import permutations

import pytest

from screening.formats.record import Record
from screening.matching import find

TITLE = "Heated socks for chilblains in older men: a randomised trial"
ABSTRACT = (
    "Chilblains trouble many people each winter, and no treatment is known to work. We gave 212 men either heated or "
    "plain socks for three months and counted their lesions every week. Heated socks halved the number of new lesions, "
    "and two men reported small burns. The benefit had gone a month after the socks were returned to the clinic."
)
OTHER_ABSTRACT = "Gloves were knitted from a new kind of yarn, and then weighed by volunteers from four villages. " * 3
PAPER = Record(
    title=TITLE,
    authors=["Müller, Anna", "Okafor, B."],
    journal="Journal of Winter Medicine",
    year=2019,
    volume="12",
    issue="3",
    pages="127-139",
)
LETTER = replace(PAPER, pages="127")
BARE = Record(title=TITLE)
UNPAGED = {"volume": "", "issue": "", "pages": ""}


def outcome(a, b):
    results = [find(pair) for pair in ([a, b], [b, a])]
    assert results[0] == results[1]
    return "merged" if results[0].groups else "doubtful" if results[0].doubtful else "apart"


@pytest.mark.parametrize(
    "changes",
    [
        {"title": TITLE.upper() + "."},
        {"title": f"[{TITLE}]. [Review] [31 refs] [German]"},
        {"title": f"{TITLE}.[Erratum appears in J Winter Med. 2020;13(1):9]"},
        {"title": "Heated socks for chilblains in older men"},
        {"title": "Heated <i>socks</i> for chilblains in older men - a randomized trial"},
        {"title": "A randomised trial of warmed socks against chilblains in older men"},
        {"authors": ["Mueller A"], "journal": "J Winter Med", "pages": "127-39"},
        {"authors": ["Anna Muller"], "volume": "12 (3)", "issue": ""},
        {"authors": ["Anonymous"]},
        {"year": 2018, **UNPAGED},
        {"pages": "Apr-14"},
        {"pages": "t-39"},
        {"doi": "10.5555/socks", "pmid": "7"},
    ],
    ids=str,
)
def test_copies_from_other_databases_are_merged(changes):
    assert outcome(PAPER, replace(PAPER, **changes)) == "merged"


@pytest.mark.parametrize(
    "title",
    [
        f"Erratum: {TITLE}",
        f"Correction to: {TITLE}",
        f"{TITLE} (vol 12, pg 127, 2019)",
        f"{TITLE} - Reply",
        f"Re: {TITLE}",
        f"Comment on '{TITLE}'",
        f"{TITLE}. Part 2",
        f"{TITLE} II",
        TITLE.replace("men", "women"),
        TITLE.replace("Heated", "Non-heated"),
        f"Non-{TITLE}",
    ],
)
@pytest.mark.parametrize("doi", ["", "10.5555/page"])
def test_another_item_on_the_same_page_is_not_merged(title, doi):
    assert outcome(replace(LETTER, doi=doi), replace(LETTER, doi=doi, title=title)) == "doubtful"


@pytest.mark.parametrize(
    ("one", "other"), [("Part I", "Part II"), ("type 1", "type 2"), ("IL6", "IL8"), ("hepatitis B", "hepatitis C")]
)
def test_titles_numbered_differently_are_never_merged(one, other):
    assert outcome(replace(PAPER, title=f"{TITLE}, {one}"), replace(PAPER, title=f"{TITLE}, {other}")) == "doubtful"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("(in rats)", "(in mice)"),
        ("from wool to silk", "from silk to wool"),
        ("hypertension", "hypotension"),
        ("with symptomatic disease", "with asymptomatic disease"),
        ("with microvascular disease", "with macrovascular disease"),
        ("in hip abduction", "in hip adduction"),
        ("with HER2+ tumours", "with HER2- tumours"),
        ("with ER(+) tumours", "with ER<sup>−</sup> tumours"),
        ("with HER2+ tumours", "with HER2– tumours"),
        ("with HER2+ tumours", "with HER2\u2010 tumours"),
        ("aged <65", "aged ≥ 65"),
    ],
)
def test_a_small_change_of_meaning_is_not_a_spelling(one, other):
    assert outcome(replace(LETTER, title=f"{TITLE} {one}"), replace(LETTER, title=f"{TITLE} {other}")) == "doubtful"


@pytest.mark.parametrize(
    ("one", "other"),
    [("and CD4+ cells", "and CD4 cells"), ("ER+/HER2-", "ER(+)/HER2(-)"), ("with lesions", "with lesoins")],
)
def test_a_dropped_sign_or_a_typo_does_not_part_two_copies(one, other):
    assert outcome(replace(LETTER, title=f"{TITLE} {one}"), replace(LETTER, title=f"{TITLE} {other}")) == "merged"


def test_a_part_may_be_numbered_either_way():
    assert outcome(replace(LETTER, title=f"{TITLE}. Part II"), replace(LETTER, title=f"{TITLE}: part 2")) == "merged"


def test_an_erratum_is_one_record_however_it_is_titled():
    wos = replace(LETTER, title=f"{TITLE} (vol 11, pg 5, 2018)", doi="10.5555/fix")
    assert outcome(wos, replace(wos, title=f"Corrigendum: {TITLE}")) == "merged"


def test_an_erratum_known_only_by_its_type_is_not_merged():
    assert outcome(PAPER, replace(PAPER, publication_types=["Published Erratum"], **UNPAGED)) == "apart"


def test_a_conference_abstract_is_not_its_paper():
    talk = replace(PAPER, issue="Suppl 1", pages="S40", abstract=ABSTRACT)
    assert outcome(talk, replace(PAPER, abstract=ABSTRACT)) == "apart"
    assert outcome(talk, replace(PAPER, abstract=ABSTRACT, doi="10.5555/early", **UNPAGED)) == "doubtful"
    assert outcome(replace(talk, doi="10.5555/a"), replace(PAPER, doi="10.5555/a")) == "doubtful"


def test_letters_under_one_heading_are_not_merged():
    letter = replace(LETTER, doi="10.5555/letters")
    assert outcome(letter, replace(letter, authors=["Tanaka, C."])) == "doubtful"


def test_a_supplements_doi_does_not_merge_its_abstracts():
    talk = replace(PAPER, issue="Suppl 1", pages="S40", doi="10.5555/meeting")
    assert outcome(talk, replace(talk, title="Knitting with new yarn", authors=["Tanaka, C."])) == "apart"
    assert outcome(talk, replace(talk, title="Knitting with new yarn")) == "doubtful"
    assert outcome(talk, Record(doi=talk.doi)) == "apart"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ({"pmid": "1"}, {"pmid": "2"}, "doubtful"),
        ({"pmid": "1", "doi": "10.5555/a"}, {"pmid": "2", "doi": "10.5555/a"}, "doubtful"),
        ({"doi": "10.5555/a"}, {"doi": "10.5555/b"}, "doubtful"),
        ({"pmid": "1", "doi": "10.5555/a"}, {"doi": "10.5555/b"}, "doubtful"),
        ({"pmid": "1", "doi": "10.5555/a"}, {"pmid": "1", "doi": "10.5555/b"}, "merged"),
    ],
)
def test_conflicting_identifiers_block_a_merge(one, other, expected):
    assert outcome(replace(PAPER, **one), replace(PAPER, **other)) == expected


def test_an_identifier_alone_finds_its_record():
    paper = replace(PAPER, pmid="7", doi="10.5555/a")
    assert outcome(paper, Record(pmid="7")) == outcome(paper, Record(doi="10.5555/a")) == "merged"


def test_a_pmid_given_to_a_namesake_is_queried():
    paper = replace(BARE, pmid="7", doi="10.5555/a")
    assert outcome(paper, replace(paper, title=f"Long-term {TITLE}", doi="10.5555/b")) == "doubtful"


def test_a_title_alone_is_never_enough():
    assert outcome(BARE, BARE) == outcome(BARE, PAPER) == "doubtful"
    assert outcome(Record(title="Editorial"), Record(title="Editorial")) == outcome(Record(), Record()) == "apart"


def test_a_title_with_its_abstract_is_enough():
    bare = replace(BARE, abstract=ABSTRACT)
    assert outcome(bare, replace(BARE, abstract=f"BACKGROUND: {ABSTRACT} (c) The authors")) == "merged"
    assert outcome(bare, replace(BARE, abstract=OTHER_ABSTRACT)) == "doubtful"


def test_an_editors_column_is_not_merged_across_issues():
    column = replace(PAPER, title="Editorial", pages="1")
    assert outcome(column, column) == "merged"
    assert outcome(column, replace(column, issue="4")) == "apart"
    assert outcome(column, replace(column, issue="")) == "doubtful"
    assert outcome(column, replace(column, issue="", pages="")) == "doubtful"


def test_twin_trials_stay_apart():
    trial = replace(BARE, abstract=ABSTRACT, url="https://clinicaltrials.gov/study/NCT00000001")
    assert outcome(trial, replace(trial, url="https://clinicaltrials.gov/study/NCT00000002")) == "apart"
    assert outcome(trial, replace(BARE, url="https://ClinicalTrials.gov/show/NCT00000001")) == "merged"
    entry = replace(BARE, abstract=ABSTRACT, authors=["NCT00000001,"])
    assert outcome(entry, replace(entry, authors=["NCT00000002,"])) == "doubtful"


@pytest.mark.parametrize(
    ("title", "copy", "other", "author"),
    [
        (
            "加热袜治疗老年男性冻疮的随机对照试验",
            "加热袜治疗老年男性冻疮的随机对照试验。",
            "加热袜治疗老年女性冻疮的随机对照试验",
            "王伟",
        ),
        (
            "高齢男性のしもやけに対するソックスの効果",
            "高齢男性のしもやけに対するｿｯｸｽの効果",
            "高齢女性のしもやけに対するソックスの効果",
            "田中",
        ),
        ("Тёплые носки у пожилых мужчин", "ТЕПЛЫЕ НОСКИ У ПОЖИЛЫХ МУЖЧИН", "Тёплые носки у пожилых женщин", "Иванов И"),
        ("الجوارب الدافئة لعلاج الرجال", "الجَوارِب الدافئة لعلاج الرجال", "الجوارب الدافئة لعلاج النساء", "حسن"),
    ],
    ids=["Chinese", "Japanese", "Russian", "Arabic"],
)
def test_any_script_is_compared(title, copy, other, author):
    record = replace(LETTER, title=title, authors=[author])
    assert outcome(record, replace(record, title=copy)) == "merged"
    assert outcome(record, replace(record, title=other)) == "doubtful"


def test_a_translated_title_needs_an_identifier():
    original = replace(PAPER, title="Тёплые носки у пожилых мужчин", doi="10.5555/a")
    assert outcome(original, replace(PAPER, title=f"[{TITLE}]", doi="10.5555/a")) == "merged"
    assert outcome(original, replace(PAPER, title=f"[{TITLE}]")) == "doubtful"


PUBLISHED = replace(PAPER, doi="10.5555/socks", pmid="7", abstract=ABSTRACT)
PREPRINT = replace(PUBLISHED, journal="medRxiv", year=2017, doi="10.1101/2017.01.01.1", pmid="", **UNPAGED)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"pmid": "6"},
        {"journal": ""},
        {"journal": "Research Square", "doi": "", "year": 2019},
        {"journal": "", "doi": "", "publication_types": ["Preprint"], "year": 2019},
        {"title": "A randomised trial of warmed socks against chilblains in older men", "abstract": ""},
        {"title": "Warm feet in winter"},
    ],
    ids=str,
)
def test_a_preprint_and_its_paper_go_to_a_person(changes):
    matches = find([replace(PREPRINT, **changes), PUBLISHED])
    assert matches.groups == []
    assert [doubt.reason for doubt in matches.doubtful] == ["One may be a preprint of the other"]


def test_another_preprint_by_the_same_author_is_left_alone():
    assert (
        outcome(replace(PREPRINT, title="Knitting gloves from new yarn", abstract=OTHER_ABSTRACT), PUBLISHED) == "apart"
    )


def test_copies_of_a_preprint_are_merged():
    assert outcome(PREPRINT, replace(PREPRINT, journal="")) == "merged"


SOCKS = Record(title=TITLE, authors=PAPER.authors, doi="10.5555/supplement")
GLOVES = replace(SOCKS, title="Knitting gloves from new yarn")


@pytest.mark.parametrize("title", ["", "[No title available]"])
@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_an_untitled_record_joins_neither_of_two_papers_that_share_its_doi(order, title):
    records = [SOCKS, GLOVES, Record(title=title, doi=SOCKS.doi)]
    matches = find(records[place] for place in order)
    assert matches.groups == []
    assert len(matches.doubtful) == 3


def test_an_untitled_record_with_one_papers_pmid_and_anothers_doi_does_not_join_them():
    matches = find([replace(SOCKS, doi="", pmid="7"), GLOVES, Record(pmid="7", doi=GLOVES.doi)])
    assert matches.groups == [[0, 2]]
    assert [doubt.second for doubt in matches.doubtful] == [1]


def test_an_untitled_record_with_another_abstract_is_not_merged_by_its_doi():
    assert outcome(replace(SOCKS, abstract=ABSTRACT), Record(abstract=OTHER_ABSTRACT, doi=SOCKS.doi)) == "doubtful"
