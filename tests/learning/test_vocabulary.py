"""The concepts here are invented, in NLM's layouts."""

import gzip
import io

import pytest

from screening.learning import array_files, vocabulary
from screening.learning.vocabulary import Vocabulary, VocabularyError

EXPECTED = Vocabulary(
    {"lung disease": "lung disease", "wheezing": "wheezing", "sifflement aigu": "wheezing"},
    {"C08": "lung disease", "C08.1": "wheezing"},
)
TSV = "name\ttree_numbers\tentry_terms\nLung Disease\tC08\t\nWheezing\tC08.1\tSifflement aigü|wheezing\n"
XML = """<?xml version="1.0"?><!DOCTYPE DescriptorRecordSet SYSTEM "descriptors.dtd"><DescriptorRecordSet>
<DescriptorRecord><DescriptorName><String>Lung Disease</String></DescriptorName>
<TreeNumberList><TreeNumber>C08</TreeNumber></TreeNumberList></DescriptorRecord>
<DescriptorRecord><DescriptorName><String>Wheezing</String></DescriptorName>
<SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo><DescriptorName><String>Cough</String></DescriptorName>
</DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
<TreeNumberList><TreeNumber>C08.1</TreeNumber></TreeNumberList>
<ConceptList><Concept><TermList><Term><String>Sifflement aigü</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord></DescriptorRecordSet>"""


def rrf(concept, language, status, text, suppress="N"):
    return f"{concept}|{language}|{status}|L1|PF|S1|Y|A1||M1|D1|MSH|MH|D1|{text}|0|{suppress}|256|\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        return vocabulary.read(tmp_path / "upload")

    return read


@pytest.mark.parametrize(
    "content",
    [
        TSV,
        XML,
        gzip.compress(XML.encode(), mtime=0),
        TSV.encode("utf-16"),
        TSV.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        "Our terms\n\n" + TSV.replace("\t", ";").replace("tree_numbers", "Tree Numbers"),
    ],
    ids=["tsv", "xml", "gzip", "utf-16", "windows", "titled"],
)
def test_every_form_reads_alike(read, content):
    assert read(content) == EXPECTED


def test_a_table_without_a_header_is_names_and_their_synonyms(read):
    assert read("Lung disease\nWheezing\tsifflement aigu\n").concepts == EXPECTED.concepts


def test_mrconso_gives_english_terms_under_the_preferred_name(read):
    rows = rrf("C1", "ENG", "S", "Rale") + rrf("C1", "ENG", "P", "Wheezing") + rrf("C1", "FRE", "P", "Sifflement")
    assert read(rows + rrf("C2", "ENG", "P", "Obsolete", "O")).concepts == {"wheezing": "wheezing", "rale": "wheezing"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name\tsynonyms\n", "no concepts"),
        ("id\tsynonyms\nD1\tRale\n", "no column `name`"),
        (XML[:400], "cut short"),
        (gzip.compress(XML.encode(), mtime=0)[:100], "cut short"),
        ("<PubmedArticleSet><PubmedArticle/></PubmedArticleSet>", "not MeSH descriptors"),
        ("TY  - JOUR\nTI  - An export\nER  - \n", "not a vocabulary"),
        (rrf("C1", "ENG", "P", "Wheezing") + "C2|ENG|", "lacks some"),
    ],
    ids=range(7),
)
def test_a_wrong_file_says_why(read, content, message):
    with pytest.raises(VocabularyError, match=message):
        read(content)


def test_vocabularies_merge_save_and_load():
    merged = vocabulary.merge([EXPECTED, Vocabulary({"sifflement aigu": "sifflement aigu", "rale": "sifflement aigu"})])
    assert merged.concepts["rale"] == "wheezing"
    assert (len(merged), merged.ancestors({"wheezing"})) == (2, {"wheezing": {"lung disease"}})
    file = io.BytesIO()
    vocabulary.save(merged, file)
    assert vocabulary.load(io.BytesIO(file.getvalue())) == merged
    with pytest.raises(array_files.CorruptFile):
        vocabulary.load(io.BytesIO(file.getvalue()[:-30]))
