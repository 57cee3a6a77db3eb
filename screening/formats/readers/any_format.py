"""Recognising a file's format by its content, and reading it."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import IO

from screening.formats import clean
from screening.formats.readers.source_file import MAX_RECORDS, Options, SourceFile, sources
from screening.formats.readers.tables import columns, delimited, excel, jsonl
from screening.formats.readers.tables.table_rows import UnmappedError
from screening.formats.readers.text import (
    bibtex,
    cnki,
    enw,
    labelled_text,
    medline,
    noteexpress,
    pmid_list,
    pubmed_text,
    refworks,
    ris,
    wos,
)
from screening.formats.readers.xml import ebsco_xml, endnote_xml, ictrp, pubmed_xml
from screening.formats.record import FormatError, Record, Rejection

File = str | PathLike[str] | IO[bytes]

# In the order in which they are tried: those with the surest marks first.
_TEXT_FORMATS = {
    pubmed_xml: "PubMed XML",
    endnote_xml: "EndNote XML",
    ebsco_xml: "EBSCO XML",
    ictrp: "ICTRP XML",
    jsonl: "JSON",
    bibtex: "BibTeX",
    medline: "PubMed format",
    ris: "RIS",
    wos: "Web of Science text",
    enw: "EndNote tagged text",
    refworks: "RefWorks tagged text",
    noteexpress: "NoteExpress text",
    cnki: "CNKI text",
    labelled_text: "Labelled text",
    pubmed_text: "PubMed text",
    pmid_list: "PMID list",
    delimited: "CSV",
}
_NOT_EXPORTS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "an office document other than an Excel workbook",
    b"{\\rtf": "a Rich Text document",
    b"SQLite format": "a database, such as an EndNote library",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_ADVICE = "Export the records as RIS, PubMed format, EndNote XML, BibTeX, CSV or Excel."


def recognise(source: SourceFile) -> tuple[ModuleType, str]:
    if excel.recognises(source):
        return excel, "Excel"
    for mark, kind in _NOT_EXPORTS.items():
        if source.start.startswith(mark):
            raise FormatError(f"This is {kind}. {_ADVICE}")
    if not source.head:
        raise FormatError("The file is empty.")
    if delimited.has_header(source):  # whatever its cells may quote of other formats
        return delimited, _TEXT_FORMATS[delimited]
    for module, name in _TEXT_FORMATS.items():
        if module is delimited and source.head.startswith("<"):
            raise FormatError(f"This is a web page or XML of a kind that is not recognised. {_ADVICE}")
        if module.recognises(source):
            return module, name
    raise FormatError(f"The format of this file is not recognised. {_ADVICE}")


def opened(file: File) -> AbstractContextManager[IO[bytes]]:
    if not isinstance(file, str | PathLike):
        return nullcontext(file)
    stream = Path(file).open("rb")  # noqa: SIM115
    if not stream.seekable():
        stream.close()
        raise FormatError("A pipe cannot be read, since recognising the format takes a second pass. Save it as a file.")
    return stream


def read(
    file: File,
    *,
    mapping: dict[str, str] | None = None,
    verbatim: bool = False,
    encoding: str | None = None,
    progress: Callable[[float], object] | None = None,
) -> Iterator[Record | Rejection]:
    """Every record of the file in order, or a rejection in its place. See the package's docstring."""
    with opened(file) as stream:
        size = stream.seek(0, io.SEEK_END)
        for count, (source, item) in enumerate(items(stream, Options(mapping, verbatim, encoding)), 1):
            yield item
            if progress and count % 500 == 0:
                progress(min(stream.tell() / size if source.done is None else source.done, 1))
        if progress:
            progress(1.0)


def items(stream: IO[bytes], options: Options) -> Iterator[tuple[SourceFile, Record | Rejection]]:
    if unknown := set((options.mapping or {}).values()) - {"", *columns.FIELDS}:
        raise FormatError(f"{min(unknown)!r} is not a field. The fields are: {', '.join(columns.FIELDS)}.")
    position = 0
    left_out: list[tuple[SourceFile, FormatError]] = []
    for source in sources(stream, options):
        before = position
        try:
            module, source.format = recognise(source)
            for position, item in enumerate(module.read(source), before + 1):
                if position > MAX_RECORDS:
                    raise FormatError(f"This file holds more than {MAX_RECORDS:,} records. Split it.")
                yield source, _checked(item, position, source)
        except FormatError as error:
            if not source.name:
                raise
            if position > before:
                raise FormatError(f"{source.name}: {error}") from None
            left_out.append((source, error))  # zips hold read-me files and logs beside the export
    if not position:
        raise _why_no_records(left_out)
    for source, problem in left_out:
        yield source, Rejection(0, f"{source.name} was left out. {problem}")


def _why_no_records(left_out: list[tuple[SourceFile, FormatError]]) -> FormatError:
    if not left_out:
        return FormatError("The file holds no records.")
    for _, problem in left_out:
        if isinstance(problem, UnmappedError):  # the preview then asks which column is which
            return problem
    source, problem = left_out[0]
    return FormatError(f"No file in this zip can be read. {source.name}: {problem}")


def _checked(item: Record | Rejection, position: int, source: SourceFile) -> Record | Rejection:
    if isinstance(item, Record):
        if item.title or item.abstract or item.pmid or item.doi or item.record_id:
            item.record_id = item.record_id or str(position)
            # Verbatim abstracts and Siftwell's own exports have not been tidied, and so not yet cut.
            item.title, item.abstract = clean.shortened(item.title), clean.shortened(item.abstract)
            item.file, item.format = source.name, source.format
            return item
        item = Rejection(item.line, "The record has no title, abstract, PMID or DOI.", item.original)
    if source.name:
        item.reason = f"{source.name}: {item.reason}"
        item.file = source.name
    return item
