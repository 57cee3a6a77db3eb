"""The text and pictures of a PDF's pages. A reader process makes each once, and it is kept beside the PDF."""

import json
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import default_storage

from screening.errors import UserError
from screening.formats import limits, subprocess_reader
from screening.models import Document
from screening.services.core import storage
from sentences.formats import pdf_pages
from sentences.formats.pdf_pages import Page

logger = logging.getLogger(__name__)

VERSION = 1  # raise it when `pdf_pages` gives other results for the same file


class Contents(NamedTuple):
    pages: list[Page]  # at most `pdf_pages.MOST_PAGES`
    page_count: int


def text_by_page(document: Document) -> list[str]:
    """The text of each page, first page first. It is empty for a scanned page, and ends at `pdf_pages.MOST_PAGES`."""
    return [page.text for page in contents(document).pages]


def contents(document: Document) -> Contents:
    pages, page_count = json.loads(_cached(document, "text.json", _read_contents))
    return Contents([Page(*page) for page in pages], page_count)


def word_boxes(document: Document, number: int) -> bytes:
    """A page's `pdf_pages.Box` for each word, as JSON."""
    return _cached(document, f"{number}.json", partial(_read_boxes, number=number))


def picture(document: Document, number: int) -> bytes:
    draw = partial(subprocess_reader.call, pdf_pages.picture, limits=limits.PDF_PAGES, number=number)
    return _cached(document, f"{number}.webp", draw)


def _read_contents(path: Path) -> bytes:
    page_count = subprocess_reader.call(pdf_pages.page_count, path, limits.PDF_PAGES)
    pages = list(subprocess_reader.stream(pdf_pages.pages, path, limits.PDF_PAGES))
    return json.dumps(Contents(pages, page_count)).encode()


def _read_boxes(path: Path, number: int) -> bytes:
    boxes = subprocess_reader.call(pdf_pages.word_boxes, path, limits.PDF_PAGES, number=number)
    return json.dumps(boxes, separators=(",", ":")).encode()


def _cached(document: Document, part: str, make: Callable[[Path], bytes]) -> bytes:
    name = f"{storage.cache_folder(document.file)}/{VERSION}-{part}"
    if default_storage.exists(name):
        return storage.path(name).read_bytes()
    with storage.reading(document.file, document.name) as path:
        try:
            made = make(path)
        except UserError as error:
            raise UserError(f"{document.name} cannot be shown here. {error}") from None
    try:
        storage.save_whole(name, made)
    except OSError as error:  # a full disk must not keep anyone from reading
        logger.warning("Could not cache a PDF's page: %s", error)
    return made
