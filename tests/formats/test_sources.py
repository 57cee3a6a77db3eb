"""Fields that particular databases put in places of their own. Every record here is invented."""

import json

import pytest

from screening.formats import find_pmids, retractions
from tests.formats.helpers import ABSTRACT, EXPORTS, MEDLINE, PMID, TITLE, one, read, ris

CHINESE = {
    "cnki": "SrcDatabase-来源库: 期刊\nTitle-题名: 锌与感冒\nAuthor-作者: 赵一;钱二;\nSource-文献来源: 虚构杂志\n"
    "Summary-摘要: 目的:观察。\n方法:随机。\nPubTime-发表时间: 2019-03-01\nVolume-卷: 12\nPeriod-期: 3\n"
    "PageCount-页码: 45-67\n",
    "cnki e-study": "DataType: 1\nTitle-题名: 锌与感冒\nAuthor-作者: 赵一; 钱二\nSource-刊名: 虚构杂志\nYear-年: 2019\n"
    "Summary-摘要: <正>目的:观察。\n方法:随机。\nPeriod-期: 3\nRoll-卷: 12\nPageCount-页数: 23\nPage-页码: 45-67\n",
    "sinomed": "【标题】：锌与感冒\n【作者】：赵一；钱二\n【摘要】：目的:观察。\n方法:随机。\n"
    "【出处】：虚构杂志 2019; 12(3): 45-67\n",
    "noteexpress": "{Reference Type}: Journal Article\n{Title}: 锌与感冒\n{Author}: 赵一[1]\n{Author}: 钱二\n"
    "{Author Address}: 虚构大学\n{Journal}: 虚构杂志\n{Year}: 2019\n{Volume}: 12\n{Issue}: 3\n{Pages}: 45-67\n"
    "{Abstract}: 目的:观察。\n方法:随机。\n",
    "refworks": "RT Journal Article\nA1 赵一，钱二\nT1 锌与感冒\nJF 虚构杂志\nYR 2019\nvo 12\nIS 3\nOP 45-67\n"
    " AB 目的:观察。\n方法:随机。\n",
    "table": "Title-题名,Author-作者,Source-刊名,Summary-摘要,Year-年,Roll-卷,Period-期,PageCount-页数,Page-页码\n"
    '锌与感冒,赵一;钱二;,虚构杂志,"目的:观察。\n方法:随机。",2019,12,3,23,45-67\n',
}


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("name", CHINESE)
def test_the_exports_of_chinese_databases_give_the_same_paper(name, gap):
    records = read(CHINESE[name] + gap + CHINESE[name])
    assert len(records) == 2
    for record in records:
        assert record.title == "锌与感冒"
        assert record.authors == ["赵一", "钱二"]
        assert record.abstract == "目的:观察。\n方法:随机。"
        assert (record.journal, record.year) == ("虚构杂志", 2019)
        assert (record.volume, record.issue, record.pages) == ("12", "3", "45-67")


TRIAL = {
    "TrialID": "X1",
    "Public_title": "Zinc for colds",
    "Scientific_title": "A trial of zinc lozenges",
    "Inclusion_Criteria": "Inclusion criteria: adults<br>with a cold",
    "Exclusion_Criteria": "",
    "Intervention": "Zinc",
    "Primary_outcome": "Days ill",
}


@pytest.mark.parametrize(
    "export",
    [
        ",".join(TRIAL).replace("_", " ") + "\n" + ",".join(TRIAL.values()),
        "<Trials><Trial>"
        + "".join(f"<{tag}>{text.replace('<', '&lt;')}</{tag}>" for tag, text in TRIAL.items())
        + "</Trial></Trials>",
    ],
    ids=["csv", "xml"],
)
def test_an_ictrp_trial_has_text_to_screen(export):
    assert one(export).abstract.split("\n") == [
        "SCIENTIFIC TITLE: A trial of zinc lozenges",
        "INTERVENTION: Zinc",
        "INCLUSION CRITERIA: adults with a cold",
        "PRIMARY OUTCOME: Days ill",
    ]


@pytest.mark.parametrize(
    "abstract",
    [
        'They chose "zinc", and felt better.',
        'They chose "zinc", n = 20, or "iron", n = 21.',
        'They chose "zinc",\n and "iron" #2.',
        'All said "yes"',
    ],
)
@pytest.mark.parametrize("ending", [',\n title = "Zinc",\n year = 2019\n}', ', year = 2019, title = "Zinc"}'])
def test_a_bibtex_value_runs_past_its_inner_quotation_marks(abstract, ending):
    record = one(f'@article{{a,\n abstract = "{abstract}"{ending}\n')
    assert record.abstract == abstract.replace("\n ", " ")
    assert (record.title, record.year) == ("Zinc", 2019)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"2 \texttimes{} 10\textsuperscript{\textminus{}6} M", "2 × 10^−6 M"),
        (r"10$^{\textrm{9}}$ or $10^6$ per m$^2$", "10^9 or 10^6 per m2"),
        (r"p $\leqslant$ 0.05, d = $-$0.3, \textlessThe rest", "p ≤ 0.05, d = -0.3, <The rest"),
        (r"37$^\circ$C, 5 $\upmu$g, $\Lambda$, $\frac{1}{2}$", "37°C, 5 µg, Λ, 1/2".replace("µ", "μ")),
        (r"\emph{in vivo} and {\it in vitro}", "in vivo and in vitro"),
        (r"a \nosuchsymbol{} b", "a nosuchsymbol b"),
    ],
)
def test_latex_keeps_the_meaning_of_numbers_and_comparisons(latex, text):
    assert one(f"@article{{a, title = {{{latex}}}}}").title == text


@pytest.mark.parametrize(
    ("export", "field", "value"),
    [
        (ris("U1  - PMC1 [PMCID]", f"U1  - {PMID} [PMID]"), "pmid", PMID),
        (ris(f"N1  - U1  - {PMID} [PMID]"), "pmid", PMID),
        (ris(f"AB  - {ABSTRACT}", "ISSN  - 1234-5678", "PMCID - PMC1"), "abstract", ABSTRACT),
        (ris(f" AB  - {ABSTRACT}"), "abstract", ABSTRACT),
        (ris("VL  - 12").replace("  - ", " - "), "volume", "12"),
        (ris("VL  - NA"), "volume", ""),
        (f"OWN - ERIC\nAB  - {ABSTRACT}\nISSN - ISSN-1234-5678\n", "abstract", ABSTRACT),
        ("@article{a, title = {Zinc}, Early Access Date = {{DEC 2019}}, DA = {2020-02-16}}", "year", 2019),
        (EXPORTS["ebsco xml"].replace("ppf>", "pages>"), "pages", "45-67"),
        ("PT J\nAU Li, W\nZ1 锌\nER\n", "title", "锌"),
        ("PT\tAU\tTI\tZ1\tUT\nJ\tLi, W\t\t锌\tCSCD:1\n", "title", "锌"),
        ("Article Title,Article Title - Russian\n,Цинк\n", "title", "Цинк"),
        ("Title (English),Abstract,Abstract - Foreign,Abstract - Foreign\nZinc,,,Hilft.\n", "abstract", "Hilft."),
        ("Title,Source title/Anthology title\nZinc,Inv J\n", "journal", "Inv J"),
        ("dc:title,prism:publicationName,prism:coverDate\nZinc,Inv J,2019-03-01\n", "year", 2019),
    ],
)
def test_a_field_is_found_under_a_databases_own_name(export, field, value):
    assert getattr(one(export), field) == value


@pytest.mark.parametrize("placeholder", ["NA", "N/A", "[No abstract available]", "-", "© 2019 Nobody Ltd."])
def test_a_placeholder_does_not_hide_the_abstract(placeholder):
    exports = [
        ris(f"AB  - {placeholder}", f"N2  - {ABSTRACT}"),
        MEDLINE.replace("AB  -", f"AB  - {placeholder}\nOAB -"),
        f"title,abstract,notes_abstract\nZinc,{placeholder},{ABSTRACT}\n",
    ]
    assert [one(export).abstract for export in exports] == [ABSTRACT] * 3


@pytest.mark.parametrize(
    "notice",
    [
        "[ABSTRACT FROM AUTHOR]\nCopyright of Inv J is the property of Nobody and may not be copied. Users may print "
        "it. (Copyright applies to all Abstracts.)",
        "This article is protected by copyright. All rights reserved.",
        "© The Author(s) 2019. Published by Invented University Press on behalf of the Invented Society for the Study "
        "of Zinc. All rights reserved. For permissions, please e-mail: permissions@example.org.",
        "Published by Nobody Inc.",
        "Copyright Nobody Ltd. All rights reserved.",
        "(c) The Author(s) 2019.",
        "(PsycINFO Database Record",
        "[Copyright &y& Nobody]",
    ],
)
def test_a_closing_notice_goes_in_every_format(notice):
    for name in ("ris", "medline", "enw", "endnote xml", "pubmed xml"):
        written = notice.replace("&", "&amp;") if "xml" in name else notice
        assert one(EXPORTS[name].replace(ABSTRACT, f"{ABSTRACT} {written}")).abstract == ABSTRACT, name


@pytest.mark.parametrize(
    "ending",
    [
        "Copyright law worries librarians.",
        "Published trials of zinc were small.",
        "We used the Zinc Scale © 2010 in adults.",
        "© 2019 Nobody. "
        + "A second language's abstract follows here, at some length and with no heading at all. " * 3,
    ],
)
def test_text_that_only_resembles_a_notice_stays(ending):
    abstract = f"{ABSTRACT} {ending}".strip()
    assert one(ris(f"AB  - {abstract}")).abstract == abstract


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<dl class="a"><dt>Aim.</dt><dd>To try.</dd></dl>', "Aim.\nTo try."),
        ('<gene id="1">ZIP4</gene> rose<!-- note --><br/ >Then <it fell.', "ZIP4 rose\nThen <it fell."),
        ("<table><tr><td>Zinc</td><td>5</td></tr></table>", "Zinc 5"),
        ("Doses <LOD or >ULN", "Doses <LOD or >ULN"),
        (r"Under \<4 mmol/l \[fasting\], 10\^9", "Under <4 mmol/l [fasting], 10^9"),
    ],
)
def test_markup_of_any_kind_goes(markup, text):
    assert one(json.dumps({"title": "Zinc", "abstract": markup})).abstract == text


@pytest.mark.parametrize(
    "author",
    [
        "Berg, Anna\n\nhttps://example.org/docview/1",
        "Berg, Anna 1   1 Invented University, Malmö\n\nhttps://example.org/docview/1",
        "Berg, Anna\n\nProQuest document link\n\nDocument URL: https://example.org/docview/1",
    ],
)
def test_proquests_link_and_affiliations_are_not_authors(author):
    record = one(EXPORTS["proquest text"].replace("Berg, Anna; Li, Wei", author))
    assert record.title == TITLE
    assert record.authors == ["Berg, Anna"]
    assert record.url == "https://example.org/docview/1"


SEVERAL_AUTHORS = {
    "Berg, Anna; Li, Wei & Holm, Eva": ["Berg, Anna", "Li, Wei", "Holm, Eva"],
    "Berg, A., Li, W. X., & Holm, E.": ["Berg, A.", "Li, W. X.", "Holm, E."],
    "Berg, A., Li, W., ... Holm, E.": ["Berg, A.", "Li, W.", "Holm, E."],
    "Berg A & Li W": ["Berg A", "Li W"],
    "Anna Berg, Wei Li and Eva Holm": ["Anna Berg", "Wei Li", "Eva Holm"],
    "Anna Berg, Wei Li, Eva Holm": ["Anna Berg", "Wei Li", "Eva Holm"],
    "Anna B. Berg, Wei Li": ["Anna B. Berg", "Wei Li"],
    "A Berg, WX Li, É Holm, ...": ["A Berg", "WX Li", "É Holm"],
    "A Berg, WX Li…": ["A Berg", "WX Li"],
    "A BERG, W LI, ...": ["A BERG", "W LI"],
    "A Berg, ...": ["A Berg"],
    "Berg A, Li W, et al.": ["Berg A", "Li W"],
    "da Silva, Ana Rosa,  van Berg, Jan Willem": ["da Silva, Ana Rosa", "van Berg, Jan Willem"],
    "赵一 %A 钱二": ["赵一", "钱二"],
    "赵一,钱二": ["赵一", "钱二"],
    "赵一、钱二、孙三": ["赵一", "钱二", "孙三"],
    "赵一 钱二 孙三": ["赵一", "钱二", "孙三"],
}
ONE_AUTHOR = [
    "García López, María José",
    "DE SOUZA, ANA MARIA",
    "Berg, Anna B., Jr.",
    "Food and Drug Administration",
    "Centers for Disease Control and Prevention",
    "Ministry of Health, Labour and Welfare",
    "山田, 太郎",
    "山田 太郎",
]


@pytest.mark.parametrize(("value", "names"), [*SEVERAL_AUTHORS.items(), *((name, [name]) for name in ONE_AUTHOR)])
def test_one_value_gives_the_same_authors_in_a_table_and_in_tagged_text(value, names):
    assert one(f'title,authors\nZinc,"{value}"\n').authors == names
    assert one(ris(f"AU  - {value}")).authors == names


def test_bibtex_authors_may_be_joined_in_capitals():
    assert one("@article{a, title = {Zinc}, author = {Berg, Anna AND Li, Wei}}").authors == ["Berg, Anna", "Li, Wei"]


@pytest.mark.parametrize("header", ["doi", "url"])
def test_the_options_of_a_link_are_not_part_of_its_doi(header):
    assert one(f"title,{header}\nZinc,https://doi.org/10.5555/zinc.1?via=ihub#s1\n").doi == "10.5555/zinc.1"


@pytest.mark.parametrize(
    "export",
    [
        '{"meta": {"count": 2}, "results": [{"title": "Zinc"}, {"title": "Iron"}]}',
        '{"results": [{"title": "Zinc"}]}\n{"results": [{"title": "Iron"}]}\n',
        '{"studies":[\n{"protocolSection": {"a": {"briefTitle": "Zinc"}}},\n'
        '{"protocolSection": {"a": {"briefTitle": "Iron"}}}\n]}',
        '{"title": "Zinc", "results": [{"title": "Days ill"}]},\n{"title": "Iron"},\n',
    ],
)
def test_a_search_services_answer_gives_the_records_that_it_lists(export):
    assert [record.title for record in read(export)] == ["Zinc", "Iron"]


def test_the_numbers_in_the_heading_of_a_pmid_list_are_no_pmids():
    heading, *records = read("Search of 12 March 2024\n31234567\n31234568\nAlso PMID: 31234569, from 2019\n31234570\n")
    assert heading.original == "Search of 12 March 2024"
    assert [record.pmid for record in records] == ["31234567", "31234568", "31234569", "31234570"]


@pytest.mark.parametrize("separator", [". ", ") ", "\t", ",", " "])
def test_the_row_numbers_of_a_pmid_list_are_no_pmids(separator):
    text = f"1{separator}31234567\n2{separator}31234568\n"
    assert [record.pmid for record in read(text)] == ["31234567", "31234568"]
    assert find_pmids(text) == ["31234567", "31234568"]


@pytest.mark.parametrize("empty_row", ["3,", "3.", "3\t"])
def test_the_number_of_an_empty_row_is_no_pmid(empty_row):
    text = f"1,31234567\n2,31234568\n{empty_row}\n"
    assert [record.pmid for record in read(text)] == find_pmids(text) == ["31234567", "31234568"]


@pytest.mark.parametrize("separator", [",", " "])
def test_the_millions_of_old_pmids_are_no_row_numbers(separator):
    text = "1,234,567\n2,345,678\n31,234,567\n".replace(",", separator)
    assert [record.pmid for record in read(text)] == ["1234567", "2345678", "31234567"]


def test_one_wrong_number_does_not_cost_the_other_pmids_on_its_line():
    first, rejection, second, _ = read("31234567, PMC123, 31234568\n31234569\n")
    assert [first.pmid, second.pmid] == ["31234567", "31234568"]
    assert rejection.original == "PMC123"


@pytest.mark.parametrize(
    ("title", "status"),
    [
        ("RETRACTED: Zinc", "Retracted"),
        ("RETRACTED ARTICLE: Zinc", "Retracted"),
        ("[Retracted] Zinc", "Retracted"),
        ("Zinc (Retracted article. See vol. 13, 2020)", "Retracted"),
        ("Retracted articles in an invented journal: a survey", ""),
    ],
)
def test_a_title_marks_a_retraction_only_in_a_publishers_words(title, status):
    assert retractions.status(title, []) == status
