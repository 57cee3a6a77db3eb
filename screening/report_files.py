"""The files of the report, for its pages and the API alike."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from django.http import HttpResponseBase
from django.template.loader import render_to_string

from screening import formats
from screening.charts import diagram, word_diagram
from screening.downloads import download
from screening.errors import UserError
from screening.formats.writers import word
from screening.models import Member, Project
from screening.queries.reports import figures, methods_text, search_appendix, study_tables
from screening.rules.consensus import State
from screening.rules.wording import counted


class Table(NamedTuple):
    title: str
    query: Callable[[Project], tuple[list[str], Iterator[list[object]]]]


# By the state at full text of the reports that they list.
TABLES = {
    "included": Table("Included studies", study_tables.included_table),
    "excluded": Table("Reports excluded at full text", study_tables.excluded_table),
    "ongoing": Table("Ongoing studies", partial(study_tables.pending_table, state=State.ONGOING)),
    "awaiting": Table("Studies awaiting classification", partial(study_tables.pending_table, state=State.AWAITING)),
}
_TABLE_FORMATS = ("docx", "xlsx", "csv")
FORMATS = {
    "prisma": ("svg", "png", "pdf", "docx"),
    "methods": ("txt", "docx"),
    "searches": _TABLE_FORMATS,
    **dict.fromkeys(TABLES, _TABLE_FORMATS),
}
_WIDTHS = (2.4, 3.8, 1.3, 7.6, 3.2, 3.9, 2.1, 2.4)


def answer(member: Member, name: str, to: str) -> HttpResponseBase:
    """`name` is a key of FORMATS."""
    if to not in FORMATS[name]:
        raise UserError(f"That comes as {', '.join(FORMATS[name])}.")
    return download(member, name, to, content(member, name, to))


def content(member: Member, name: str, to: str) -> Iterator[bytes]:
    if name in TABLES:
        return _table(member.project, TABLES[name], to)
    if name == "searches":
        return _searches(member.project, to)
    if name == "methods":
        return iter([_methods(member, to)])
    return iter([_diagram(member.project, to)])


def drawing(laid_out: diagram.Diagram) -> dict[str, object]:
    """What the template prisma.svg takes."""
    return {"diagram": laid_out, "fills": diagram.FILLS, "font": diagram.FONT}


def _diagram(project: Project, to: str) -> bytes:
    laid_out = diagram.lay_out(figures.flow(project))
    if to == "svg":
        return render_to_string("screening/reports/prisma.svg", drawing(laid_out)).encode()
    if to == "docx":
        return word_diagram.write(laid_out, f"PRISMA flow diagram: {project.name}")
    return diagram.picture(laid_out, to)


def _methods(member: Member, to: str) -> bytes:
    text = methods_text.of(member)
    if to == "txt":
        return str(text).encode()
    document = word.Document(f"Methods: {member.project.name}", landscape=False)
    document.heading(document.title)
    for section in text.sections:
        document.heading(section.heading, 2)
        for paragraph in section.paragraphs:
            document.paragraph(paragraph)
    for aid in text.aids:
        document.heading(aid.name, 3)
        rows: list[list[word.Cell]] = [[[word.Run(heading, bold=True)], words] for heading, words in aid.details]
        document.table([word.Column("", 3.5), word.Column("", 14.5)], rows)
    document.heading("References", 2)
    for reference in text.numbered_references:
        document.paragraph(reference)
    return document.to_bytes()


def _table(project: Project, table: Table, to: str) -> Iterator[bytes]:
    header, rows = table.query(project)
    if to != "docx":
        return formats.write_table(header, rows, to)
    cells = ([str(value or "") for value in row] for row in rows)
    return iter([word.write(f"{table.title}: {project.name}", "", dict(zip(header, _WIDTHS, strict=True)), cells)])


def _searches(project: Project, to: str) -> Iterator[bytes]:
    searches = search_appendix.searches(project)
    if to != "docx":
        rows = [
            [each.source, each.kind_name, each.searched_on or each.day, each.records, each.strategy]
            for each in searches
        ]
        return formats.write_table(["Source", "Kind", "Date searched", "Records", "Query"], rows, to)

    document = word.Document(f"Search appendix: {project.name}", landscape=False)
    document.heading(document.title)
    widths = {"Source": 8.5, "Kind": 3, "Date searched": 4, "Records": 2.5}
    overview = [[each.source, each.kind_name, each.day, f"{each.records:,}"] for each in searches]
    document.table([word.Column(*column) for column in widths.items()], overview)
    document.paragraph(f"In all, {counted(sum(each.records for each in searches), 'record')}, with duplicates.")
    for search in searches:
        if search.strategy:
            document.heading(f"{search.source}, {search.day}" if search.searched_on else search.source, 2)
            document.paragraph(search.strategy)
    return iter([document.to_bytes()])
