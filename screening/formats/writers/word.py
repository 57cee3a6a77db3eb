"""Headings, paragraphs and tables as a Word document.

python-docx supplies the styles and the packaging. The body is written as text, since for a large review adding cells
through the library takes minutes, and moving parsed XML into its document takes seconds.
"""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

A4 = (21.0, 29.7)  # centimetres
MARGIN = 1.5
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile(r"\r\n?|\n")
_TWIPS_PER_CM = 567
_CELL_PADDING = '<w:tblCellMar><w:top w:w="40" w:type="dxa"/><w:bottom w:w="40" w:type="dxa"/></w:tblCellMar>'
_LONGEST_UNSPLIT_CELL = 300  # characters
_TEXT = '<w:t xml:space="preserve">'


class Run(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False


class Column(NamedTuple):
    heading: str
    width: float  # in centimetres


Cell = str | Sequence[Run]


class Document:
    """On A4, which has 26.7 cm across on its side and 18 cm upright."""

    def __init__(self, title: str, *, landscape: bool = True) -> None:
        self.title = _NOT_XML.sub(" ", title)
        self.landscape = landscape
        self.body: list[str] = []

    def heading(self, text: str, level: int = 1) -> None:
        self.body.append(f'<w:p><w:pPr><w:pStyle w:val="Heading{level}"/></w:pPr>{runs_xml(text)}</w:p>')

    def paragraph(self, content: Cell) -> None:
        self.body.append(f'<w:p><w:pPr><w:spacing w:before="80" w:after="80"/></w:pPr>{runs_xml(content)}</w:p>')

    def table(self, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> None:
        """The headings are repeated on every page. If they are all empty, there is no row for them."""
        widths = [round(column.width * _TWIPS_PER_CM) for column in columns]
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        self.body.append(
            f'<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
            f'<w:tblLayout w:type="fixed"/>{_CELL_PADDING}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        )
        if any(column.heading for column in columns):
            headings = [[Run(column.heading, bold=True)] for column in columns]
            self.body.append(f"<w:tr><w:trPr><w:tblHeader/></w:trPr>{_cells_xml(headings, widths)}</w:tr>")
        self.body += (_row_xml(row, widths) for row in rows)
        self.body.append("</w:tbl>")

    def to_bytes(self) -> bytes:
        import docx
        from docx.enum.section import WD_ORIENT
        from docx.shared import Cm, Pt

        document = docx.Document()
        properties = document.core_properties
        properties.title = self.title[:255]
        properties.author = "Siftwell"
        properties.comments = ""
        properties.created = properties.modified = datetime.now(UTC)
        font = document.styles["Normal"].font
        font.name = "Calibri"
        font.size = Pt(9)

        for level in (1, 2, 3):
            document.styles[f"Heading {level}"].paragraph_format.space_after = Pt(4)  # or a table would touch it

        page = document.sections[0]
        page.orientation = WD_ORIENT.LANDSCAPE if self.landscape else WD_ORIENT.PORTRAIT
        page.page_width, page.page_height = map(Cm, sorted(A4, reverse=self.landscape))
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN)

        blank = io.BytesIO()
        document.save(blank)
        return _with_body(blank, "".join(self.body))


def write(title: str, note: str, columns: Mapping[str, float], rows: Iterable[Sequence[Cell]]) -> bytes:
    """A document of one table. `columns` gives each heading's width."""
    document = Document(title)
    document.heading(title)
    if note:
        document.paragraph(note)
    document.table([Column(*column) for column in columns.items()], rows)
    return document.to_bytes()


def runs_xml(content: Cell, font: str = "", points: float = 0) -> str:
    """In the document's own font and size, unless others are given."""
    face = f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>' if font else ""
    size = f'<w:sz w:val="{int(2 * points)}"/>' if points else ""
    parts = []
    for run in [Run(content)] if isinstance(content, str) else content:
        look = face + ("<w:b/>" if run.bold else "") + ("<w:i/>" if run.italic else "") + size
        text = _LINE_END.sub(f"</w:t><w:br/>{_TEXT}", escape(_NOT_XML.sub(" ", run.text)))
        text = text.replace("\t", f"</w:t><w:tab/>{_TEXT}")
        properties = f"<w:rPr>{look}</w:rPr>" if look else ""
        parts.append(f"<w:r>{properties}{_TEXT}{text}</w:t></w:r>")
    return "".join(parts)


def _with_body(blank: io.BytesIO, body: str) -> bytes:
    """A copy of a blank document, with this XML at the start of its body."""
    file = io.BytesIO()
    with ZipFile(blank) as parts, ZipFile(file, "w", ZIP_DEFLATED) as copy:
        for name in parts.namelist():
            part = parts.read(name)
            if name == "word/document.xml":
                part = part.replace(b"<w:body>", f"<w:body>{body}".encode())
            copy.writestr(name, part)
    return file.getvalue()


def _row_xml(cells: Sequence[Cell], widths: Sequence[int]) -> str:
    """A short row stays on one page. A long one may not, since Word would cut off what does not fit."""
    texts = [cell if isinstance(cell, str) else "".join(run.text for run in cell) for cell in cells]
    is_short = all(len(text) <= _LONGEST_UNSPLIT_CELL for text in texts)
    properties = "<w:trPr><w:cantSplit/></w:trPr>" if is_short else ""
    return f"<w:tr>{properties}{_cells_xml(cells, widths)}</w:tr>"


def _cells_xml(cells: Sequence[Cell], widths: Sequence[int]) -> str:
    return "".join(
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr><w:p>{runs_xml(cell)}</w:p></w:tc>'
        for cell, width in zip(cells, widths, strict=True)
    )
