import io

import docx
import pytest
from python_calamine import CalamineWorkbook

from sentences.formats.handover import files
from sentences.rules.extraction.layouts import LAYOUTS
from tests.extraction.helpers import NOT_REPORTED
from tests.handover.helpers import filled_cells, outcome, review, study

HOSTILE = "=1+1 </w:t> & \x0b"
REVIEW = review(
    study(
        "Ade 2001",
        {"study/countries": NOT_REPORTED, "study/setting": HOSTILE},
        {"study/sample_size": {"value": "1,062", "quotes": [{"text": "1062 took part", "source": "a.pdf", "page": 4}]}},
        outcome("1", "Pain", "mean_se", a=(1.5, 0.5, 16), z=(2, None, 25)),
        outcome("2", "Death", "events", a=(None, None), z=(3, 100)),
        retraction="Retracted",
    ),
    unfinished={7: "Bo 2002"},
)


def document(name, of=REVIEW):
    return docx.Document(io.BytesIO(files.make(of, name)))


def rows(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def sheet(name):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(files.make(REVIEW, "tables")))
    header, *found = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
    return [dict(zip(header, row, strict=True)) for row in found]


def test_characteristics_tell_not_reported_from_not_extracted():
    written = document("characteristics")
    methods = dict(rows(written.tables[0]))["Methods"]
    assert "Countries: Not reported" in methods
    assert "Design: Not extracted" in methods
    assert "Setting: =1+1 </w:t> & " in methods
    paragraphs = [paragraph.text for paragraph in written.paragraphs]
    assert "Ade 2001 (retracted)" in paragraphs
    assert "Not shown, since their extraction is not finished: Bo 2002." in paragraphs


def test_results_keep_the_papers_figures_beside_the_converted_ones():
    written = document("results")
    pain, death = map(rows, written.tables)
    assert pain[1:] == [
        ["Ade 2001 (retracted)", "28 days", "Inventomab", "Mean 1.5 (SE 0.5), N = 16", "SD 2 [1]"],
        ["", "", "Placebo", "Mean: 2; SE: Not reported; N: 25", "–"],
    ]
    assert [row[-1] for row in death[1:]] == ["Not reported", "3/100"]
    assert any(paragraph.text.startswith("[1] SD = SE × √N") for paragraph in written.paragraphs)


def test_a_ratios_standard_error_is_said_to_be_that_of_its_logarithm():
    trial = study("Ade", outcome("1", "Death", "effect_se", {"measure": "OR"}, a=(0.8, 0.1)))
    assert rows(document("results", review(trial)).tables[0])[1][3] == "Odds ratio 0.8 (SE of the log 0.1)"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_shows_each_of_its_numbers(layout):
    numbers = [str(number) for number in range(11, 11 + len(LAYOUTS[layout].cells))]
    trial = study("Ade", outcome("1", "Any", layout, all=numbers), arms={})
    shown = rows(document("results", review(trial)).tables[0])[1][3]
    assert [number for number in numbers if number not in shown] == []


def test_the_workbook_has_numbers_as_numbers_and_text_as_text():
    [trial] = sheet("Characteristics")
    assert trial["Number randomised"] == 1062
    assert trial["Countries"] == "Not reported"
    assert trial["Retraction"] == "Retracted"
    assert trial["Setting"].startswith("=1+1 </w:t> &")
    assert [row["SD"] for row in sheet("Results")] == [2, "Not reported", "", ""]
    assert [row["Where"] for row in sheet("Quotations")] == ["a.pdf, page 4"]
    assert sheet("Not finished") == [{"Study": "Bo 2002"}]


def test_the_tidy_table_says_why_a_number_is_missing():
    silent = filled_cells(files.make(REVIEW, "tidy"))[0]
    assert silent["as_reported"] == "Not reported"
    assert "events" not in silent
