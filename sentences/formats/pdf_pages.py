"""A PDF's pages as pictures, and their words with where each one stands. Call these only in a reader process.

A page's text is its words, with one space or one line break between each and the next. So whoever splits the text
there gets the same words, in the same order, that `word_boxes` describes.
"""

import io
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from screening.errors import UserError

MOST_PAGES = 1000
PICTURE_PIXELS = 2200  # along the longer side, which is about 190 to the inch on A4
_BOX_UNITS = 10_000  # in the page's width, and in its height
_A4 = (595.0, 842.0)
_LINE_END_HYPHEN = "\x02"  # PDFium's mark for a hyphen that it takes to split a word
# Unicode's own normalisation would also turn 10² into 102.
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Page(NamedTuple):
    width: float
    height: float
    text: str  # empty for a scan
    turns: int  # quarter turns, clockwise, that set most of its text upright
    damaged: bool = False


class Box(NamedTuple):
    """Where a word is on the picture, in ten-thousandths of its width and height."""

    left: int
    top: int
    width: int
    height: int
    turns: int  # quarter turns, clockwise, at which it is printed


@dataclass
class _Word:
    first: int  # PDFium's numbers for its first and last characters
    last: int
    letters: list[str] = field(default_factory=list)
    ends_line: bool = False


def page_count(path: Path) -> int:
    with _opened(path) as document:
        return len(document)


def pages(path: Path) -> Iterator[Page]:
    import pypdfium2

    with _opened(path) as document:
        for index in range(min(len(document), MOST_PAGES)):
            try:
                yield _describe(document[index])
            except pypdfium2.PdfiumError:
                yield Page(*_A4, text="", turns=0, damaged=True)


def word_boxes(path: Path, number: int) -> list[Box]:
    with _opened_page(path, number) as page:
        characters, words, _ = _read_upright(page)
        return [_box(page, characters, word) for word in words]


def picture(path: Path, number: int) -> bytes:
    """The page as WebP."""
    with _opened_page(path, number) as page:
        image = page.render(scale=PICTURE_PIXELS / max(page.get_size())).to_pil()
        saved = io.BytesIO()
        image.save(saved, "WEBP", quality=70, method=1)
        return saved.getvalue()


def _opened(path: Path) -> Any:
    """Use it in a `with`, which closes it."""
    import pypdfium2  # here, so that only reader processes load it

    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise UserError("It needs a password. Open it, print it to a new PDF, and attach that.") from None
        raise UserError("It is damaged or was cut short. Download it again, and attach the new copy.") from None


@contextmanager
def _opened_page(path: Path, number: int) -> Iterator[Any]:
    import pypdfium2

    with _opened(path) as document:
        if not 1 <= number <= min(len(document), MOST_PAGES):
            raise UserError(f"It has no page {number} that Siftwell can show.")
        try:
            yield document[number - 1]
        except pypdfium2.PdfiumError:
            raise UserError(f"Page {number} is damaged. Download the PDF again, and attach the new copy.") from None


def _describe(page: Any) -> Page:
    _, words, turns = _read_upright(page)
    text = "".join(_spelling(word) + ("\n" if word.ends_line else " ") for word in words)
    width, height = page.get_size()
    page.close()  # a long PDF would otherwise keep every page in memory
    return Page(width, height, text[:-1], turns)


def _read_upright(page: Any) -> tuple[Any, list[_Word], int]:
    """The page's characters and words, and the quarter turns that set most of them upright."""
    characters = page.get_textpage()
    words = _words(characters)
    directions = Counter(_turns(page, characters, word) for word in words)
    turns = -max(directions, key=directions.__getitem__, default=0) % 4
    if turns:
        # PDFium orders lines as they would be displayed, which shuffles those of a table printed sideways.
        rotation = page.get_rotation()
        page.set_rotation((rotation + 90 * turns) % 360)
        characters = page.get_textpage()
        words = _words(characters)
        page.set_rotation(rotation)
    return characters, words, turns


def _words(characters: Any) -> list[_Word]:
    from pypdfium2.raw import FPDFText_GetUnicode

    words: list[_Word] = []
    within_word = False
    for index in range(characters.count_chars()):
        code = FPDFText_GetUnicode(characters.raw, index)
        letter = chr(code) if code <= 0x10FFFF else "\ufffd"
        if letter.isspace():
            within_word = False
            if words and letter in "\r\n":
                words[-1].ends_line = True
            continue
        if unicodedata.category(letter) == "Cc" and letter != _LINE_END_HYPHEN:
            continue
        if not within_word:
            words.append(_Word(index, index))
        word = words[-1]
        word.last = index
        word.ends_line = letter == _LINE_END_HYPHEN
        word.letters.append("-" if word.ends_line else letter)
        within_word = not word.ends_line
    return words


def _spelling(word: _Word) -> str:
    # PDFium gives a character beyond the first 65,536, such as a mathematical italic, as two halves.
    halves = "".join(word.letters).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace").translate(_LIGATURES)


def _turns(page: Any, characters: Any, word: _Word) -> int:
    from pypdfium2.raw import FPDFText_GetCharAngle

    radians = FPDFText_GetCharAngle(characters.raw, word.first)
    degrees = math.degrees(radians) if math.isfinite(radians) else 0
    return round((degrees + page.get_rotation()) / 90) % 4


def _box(page: Any, characters: Any, word: _Word) -> Box:
    import pypdfium2

    converter = pypdfium2.PdfPosConv(page, (0, 0, _BOX_UNITS, _BOX_UNITS, 0))  # it allows for cropping and rotation
    corners = []
    for index in (word.first, word.last):
        left, bottom, right, top = characters.get_charbox(index, loose=True)
        corners += [converter.to_bitmap(left, top), converter.to_bitmap(right, bottom)]
    across, down = zip(*corners, strict=True)
    width, height = max(across) - min(across), max(down) - min(down)
    return Box(min(across), min(down), width, height, _turns(page, characters, word))
