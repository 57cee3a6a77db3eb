"""From what a user hands over (plain, gzip or zip) to seekable streams, within the limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any

from screening.formats.readers import margins
from screening.formats.record import FormatError

MAX_BYTES = 8 << 30  # unpacked
MAX_RECORDS = 2_000_000
MAX_RECORD_CHARS = 16 << 20  # a physics paper with 5,000 authors and their addresses takes about 3 MB
MAX_RECORD_LINES = 500_000  # each line of a record takes memory, however short it is
MAX_EXPANSION = 400  # real exports unpack to under 30 times their size, and bombs to about 1,000
MAX_MEMBERS = 2_000
MAX_NESTING = 3
BLOCK = 1 << 18
# Left to choose among every code page, the detector takes Western text with a few accents for Baltic or Turkish.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "cp932", "cp949"),
)
_LONGEST_START = 200  # characters that a pattern needs to see where a record starts
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile)


@dataclass
class Options:
    """What the user said about a file."""

    mapping: dict[str, str] | None = None
    verbatim: bool = False
    encoding: str | None = None


@dataclass
class Table:
    columns: list[str]
    mapping: dict[str, str]


@dataclass
class SourceFile:
    """One unpacked export."""

    stream: IO[bytes]
    options: Options
    name: str = ""  # within a zip
    format: str = ""
    done: float | None = None  # progress, from a reader that does not move through the file at an even pace
    table: Table | None = None  # set by the readers of tables once they have found the header

    @cached_property
    def start(self) -> bytes:
        return self.binary().read(BLOCK)

    @cached_property
    def encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        import chardet  # charset-normalizer takes some valid UTF-8, and much Western text, for other code pages

        if found := chardet.detect(self._sample(), include_encodings=ENCODINGS)["encoding"]:
            return found
        raise FormatError("This file is neither text nor a workbook or archive that can be read.")

    @cached_property
    def head(self) -> str:
        """The opening text, by which formats are recognised."""
        with self.text() as text:
            opening = text.read(BLOCK).lstrip("\ufeff").replace("\n\ufeff", "\n")
        return margins.removed(opening).lstrip("\ufeff \t\n")

    def binary(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[IO[str]]:
        encoding = self.encoding
        try:
            text = io.TextIOWrapper(self.binary(), encoding, errors="replace", newline=newline)
        except LookupError:
            raise FormatError(f"{encoding!r} is not a text encoding. Try utf-8 or windows-1252.") from None
        try:
            yield text
        except UnicodeError:
            raise FormatError(f"This file is not in the {encoding} encoding.") from None
        finally:
            if not text.closed:
                text.detach()

    def lines(self, newline: str | None = None) -> Iterator[str]:
        with self.text(newline) as text:
            while line := text.readline(MAX_RECORD_CHARS):
                if len(line) == MAX_RECORD_CHARS:
                    raise too_long()
                yield line.replace("\0", "")  # which PostgreSQL cannot store

    def pieces(self, start: re.Pattern[str], tagged: bool = False) -> Iterator[tuple[int, str]]:
        """The text cut before each match, with each piece's first line. The first piece is what precedes any match.

        `tagged` text comes without any margin, since its tags are known by starting a line.
        """
        with self.text() as text:
            blocks = margins.removed_from_blocks(_whole_lines(text)) if tagged else iter(lambda: text.read(BLOCK), "")
            line = 0
            held = "\n"  # so that a pattern can ask for a line break before the first line too
            searched = 0  # how much of `held` is known to hold no further match
            for block in blocks:
                held += block.replace("\0", "")
                if "\ufeff" in held:
                    held = held[:searched] + _without_joints(held[searched:], start)
                begin = 0
                for match in start.finditer(held, searched):
                    if match.end() == len(held):  # the next block may show it to be no match
                        break
                    piece = held[begin : match.start()]
                    begin, searched = match.span()
                    yield line + piece.startswith("\n"), piece
                    line += piece.count("\n")
                searched = max(searched, len(held) - _LONGEST_START) - begin
                held = held[begin:]
                if len(held) > MAX_RECORD_CHARS or held.count("\n") > MAX_RECORD_LINES:
                    raise too_long()
            yield line + held.startswith("\n"), held

    def _sample(self) -> bytes:
        """The first lines that are not plain ASCII, which say all there is to say about the encoding."""
        stream = self.binary()
        while (block := stream.read(BLOCK)) and block.isascii() and b"\0" not in block:
            pass
        if block.count(0) > len(block) / 50 or block.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16, or not text
            return block
        lines = (block + stream.readline(BLOCK)).splitlines(keepends=True)
        return b"".join([line for line in lines if not line.isascii()][:30])


def _whole_lines(text: IO[str]) -> Iterator[str]:
    """Blocks of them, without the byte-order marks that would hide a margin."""
    while block := text.read(BLOCK):
        block += text.readline(BLOCK)
        yield block.replace("\n\ufeff", "\n")


def _without_joints(text: str, start: re.Pattern[str]) -> str:
    """Undo the byte-order marks that files joined end to end leave before a record, so that it starts a line."""

    def line_break_if_joint(mark: re.Match[str]) -> str:
        record = start.search("\n\n" + mark.string[mark.end() : mark.end() + _LONGEST_START])
        return "\n" if record and record.start() <= 2 else mark[0]

    return re.sub("\ufeff", line_break_if_joint, text.replace("\n\ufeff", "\n"))


class _LimitedStream(io.RawIOBase):
    """Counts the bytes that come out, since the sizes that archives declare can lie, and reports damage clearly."""

    def __init__(self, stream: Any, limit: int) -> None:
        self.stream, self.limit = stream, limit

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        with _named_damage():
            self.stream.seek(offset, whence)
        return self.stream.tell()

    def tell(self) -> int:
        return self.stream.tell()

    def readinto(self, buffer: Any) -> int:
        with _named_damage():
            data = self.stream.read(len(buffer))
        _check_size(self.stream.tell(), self.limit)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _named_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise FormatError(f"This archive is damaged or cut short ({error}). Download or pack it again.") from None


def too_long() -> FormatError:
    limit = f"{MAX_RECORD_CHARS >> 20} MB or {MAX_RECORD_LINES:,} lines"
    return FormatError(f"One record runs past {limit}, so the file is damaged, joins two formats or is no export.")


def _check_size(size: int, limit: int) -> None:
    if size > MAX_BYTES:
        raise FormatError(f"This file holds more than {MAX_BYTES >> 30} GB. Split it into smaller files.")
    if size > limit:
        raise FormatError(f"This archive unpacks to over {MAX_EXPANSION} times its size. Unpack it and import that.")


def sources(file: IO[bytes], options: Options) -> Iterator[SourceFile]:
    """Each export in the file. A workbook is a zip too, but counts as one export."""
    size = file.seek(0, io.SEEK_END)
    limit = _limit(size)
    _check_size(size, limit)
    spent = 0

    def unpack(stream: Any, name: str, depth: int) -> Iterator[SourceFile]:
        nonlocal spent
        if depth > MAX_NESTING:
            raise FormatError(f"Archives are nested more than {MAX_NESTING} deep. Unpack them first.")
        source = SourceFile(io.BufferedReader(_LimitedStream(stream, limit - spent), BLOCK), options, name)
        if source.start.startswith(b"\x1f\x8b"):
            _check_opening(source.start)
            yield from unpack(gzip.GzipFile(fileobj=source.binary(), mode="rb"), name, depth + 1)
        elif source.start.startswith(b"PK\x03\x04"):
            archive = _open_zip(source.binary())
            _check_size(spent + sum(member.file_size for member in archive.infolist()), limit)
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                yield source
                return
            for member in _members(archive):
                yield from unpack(_open_member(archive, member), member.filename, depth + 1)
        else:
            yield source
            spent += source.stream.tell()

    return unpack(file, "", 0)


def _check_opening(packed: bytes) -> None:
    """Refuse most gzip bombs by their first block, without parsing all that the limit would let through."""
    limit = _limit(len(packed))
    with suppress(*_DAMAGE), gzip.GzipFile(fileobj=io.BytesIO(packed)) as opening:
        _check_size(opening.seek(limit + 1), limit)


def _limit(packed_size: int) -> int:
    return max(packed_size * MAX_EXPANSION, MAX_RECORD_CHARS)


_UNREADABLE_ZIP = (*_DAMAGE, RuntimeError, ValueError, OSError, OverflowError)


def _open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(stream)
    except _UNREADABLE_ZIP:
        raise FormatError("This zip or workbook is damaged or cut short. Download or save it again.") from None
    if len(archive.infolist()) > MAX_MEMBERS:
        raise FormatError(f"This zip holds more than {MAX_MEMBERS:,} files. Split it.")
    return archive


def _members(archive: zipfile.ZipFile) -> Iterator[zipfile.ZipInfo]:
    for member in archive.infolist():
        hidden = any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(member.filename).parts[-2:])
        if member.file_size and not hidden:
            yield member


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the other methods without a bound on memory.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(f"{member.filename} has a password or an unusual compression. Unpack it first.")
    try:
        return archive.open(member)
    except _UNREADABLE_ZIP:
        raise FormatError(f"{member.filename} is damaged inside the zip. Pack it again.") from None
