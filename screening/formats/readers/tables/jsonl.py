"""JSON Lines, JSON arrays such as CSL JSON, and the answers of search services, which wrap such an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from screening.formats import clean
from screening.formats.conventions import own_columns
from screening.formats.readers.source_file import BLOCK, MAX_RECORD_CHARS, SourceFile
from screening.formats.readers.tables import columns
from screening.formats.readers.tables.row_layouts import Objects
from screening.formats.record import FormatError, Record, Rejection

_BETWEEN = re.compile(r"[\s,\[\]]*")
_OPEN_FIRST_LINE = re.compile(r".*(?:[\[{]|\},) *\n")
_LIST_NAMES = ("results", "studies", "data", "items", "records")  # OpenAlex's, ClinicalTrials.gov's and others'
_TRIALS = "https://clinicaltrials.gov/study/"


def recognises(source: SourceFile) -> bool:
    return bool(re.match(r'(?:\[\s*)?\{\s*"', source.head))


def read(source: SourceFile) -> Iterator[Record | Rejection]:
    objects = Objects(source)
    one_a_line = source.head.startswith("{") and not _OPEN_FIRST_LINE.match(source.head)
    for line, text in enumerate(source.lines(), 1) if one_a_line else _array_items(source):
        if not text.strip():
            continue
        try:
            for item, original in _unwrapped(json.loads(text.lstrip("\ufeff"), strict=False), text):
                yield _record(item, line, original, objects)
        except (ValueError, RecursionError) as error:
            yield Rejection(line, f"This is not a JSON record: {getattr(error, 'msg', error)}.", text)


def _unwrapped(value: Any, text: str) -> list[tuple[Any, str]]:
    """Each record in a JSON value, with its text. That is the value itself, unless it is a page of results."""
    if isinstance(value, dict):
        for name in _LIST_NAMES:
            listed = value.get(name)
            if listed and isinstance(listed, list) and columns.ESSENTIAL.isdisjoint(columns.candidates(value)):
                return [(item, clean.storable(json.dumps(item, ensure_ascii=False))) for item in listed]
    return [(value, text)]


def _record(item: Any, line: int, text: str, objects: Objects) -> Record | Rejection:
    if not isinstance(item, dict):
        return Rejection(line, "This is not a JSON record: it is not an object.", text)
    row = {clean.storable(name): clean.storable(_cell(value)) for name, value in _flat(item).items()}
    if tuple(row)[: len(own_columns.COLUMNS)] == own_columns.COLUMNS:
        return _own(item, row, line, text)
    return objects.record(row, line, text)


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """With the fields that ClinicalTrials.gov and OpenAlex nest brought to the top."""
    if isinstance(protocol := item.get("protocolSection"), dict):
        item = {name: value for part in protocol.values() if isinstance(part, dict) for name, value in part.items()}
        return item | {"start date": item.get("startDateStruct"), "url": f"{_TRIALS}{item.get('nctId', '')}"}
    if isinstance(index := item.get("abstract_inverted_index"), dict):
        item = item | {"abstract": _from_inverted_index(index)}
    if isinstance(ids := item.get("ids"), dict):
        item = {"pmid": ids.get("pmid")} | item
    return item


def _from_inverted_index(index: dict[str, Any]) -> str:
    """OpenAlex gives an abstract as the positions of each of its words."""
    words = {}
    for word, positions in index.items():
        for position in positions if isinstance(positions, list) else ():
            if isinstance(position, int):
                words[position] = word[:200]  # or one long word at many positions could fill memory
    return " ".join(words[position] for position in sorted(words))


def _own(item: dict[str, Any], row: dict[str, str], line: int, text: str) -> Record:
    lists = {name: item[name] for name in own_columns.LISTS if isinstance(item.get(name), list)}
    record = own_columns.restore(
        row | {name: clean.storable(own_columns.join(list(map(str, lists[name])))) for name in lists}
    )
    record.extra = {name: value for name, value in row.items() if name not in own_columns.COLUMNS}
    record.line, record.original = line, text
    return record


def _array_items(source: SourceFile) -> Iterator[tuple[int, str]]:
    decode = json.JSONDecoder(strict=False).raw_decode
    line, held, at = 1, "", 0
    with source.text() as text:
        while True:
            start = _BETWEEN.match(held, at).end()  # type: ignore[union-attr]
            line += held.count("\n", at, start)
            try:
                at = decode(held, start)[1]
            except (ValueError, RecursionError):
                held, at = held[start:], 0
                if len(held) > MAX_RECORD_CHARS:
                    raise FormatError(f"The JSON is damaged from line {line} on.") from None
                if block := text.read(max(BLOCK, len(held))):
                    held += block.replace("\0", "")
                    continue
                yield line, held
                return
            yield line, held[start:at]
            line += held.count("\n", start, at)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "".join(f"{_cell(item)}\n" for item in value) if len(value) != 1 else _cell(value[0])
    if isinstance(value, dict):
        if "family" in value:
            return ", ".join(str(value[part]) for part in ("family", "given") if value.get(part))
        name = value.get("literal") or value.get("raw_author_name") or value.get("name") or value.get("display_name")
        return _cell(name) if name else json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
