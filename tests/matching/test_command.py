"""`siftwell dedupe`, on invented records."""

import json
import subprocess
import sys
from zipfile import ZipFile

ROWS = [
    "Heated socks for chilblains in older men,2019,10.5555/a",
    "Knitting with a new kind of yarn in four villages,2020,",
    "HEATED SOCKS FOR CHILBLAINS IN OLDER MEN.,2019,https://doi.org/10.5555/A",
    "Knitting with a new kind of yarn in four villages,2020,",
]


def dedupe(tmp_path, *options, ids=""):
    lines = ["title,year,doi", *ROWS]
    if ids:
        lines = [f"{name},{line}" for name, line in zip(["record_id", *ids], lines, strict=True)]
    path = tmp_path / "export.csv"
    path.write_text("\n".join(lines))
    return subprocess.run([sys.executable, "-m", "siftwell", "dedupe", path, *options], capture_output=True, text=True)


def test_json_names_records_by_id_or_else_by_position(tmp_path):
    assert json.loads(dedupe(tmp_path, "--json", ids="wxyz").stdout) == {
        "groups": [["w", "y"]],
        "doubtful": [["x", "z"]],
    }
    assert json.loads(dedupe(tmp_path, "--json").stdout) == {"groups": [["1", "3"]], "doubtful": [["2", "4"]]}


def test_the_table_gives_reasons_and_totals(tmp_path):
    output = dedupe(tmp_path).stdout
    assert "Same title, with too little else to be sure\n  2  2020  Knitting" in output
    assert output.endswith("Records: 4  Duplicates: 1  Left: 3  To check: 1\n")


def test_a_repeated_record_id_is_told_apart_by_its_position(tmp_path):
    assert json.loads(dedupe(tmp_path, "--json", ids="wxwz").stdout)["groups"] == [["w", "w#3"]]


def test_a_file_that_is_left_out_of_a_zip_is_named_without_a_line(tmp_path):
    path = tmp_path / "exports.zip"
    with ZipFile(path, "w") as archive:
        archive.writestr("export.csv", "\n".join(["title,year,doi", *ROWS]))
        archive.writestr("notes.txt", "Searched on a Tuesday.")
    result = subprocess.run([sys.executable, "-m", "siftwell", "dedupe", path], capture_output=True, text=True)
    assert result.stderr.startswith("notes.txt was left out. ")
