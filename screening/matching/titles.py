"""How two titles relate. One word can separate two studies, so a high similarity score is never enough."""

import re
from collections import Counter
from enum import IntEnum
from itertools import accumulate, compress

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from screening.matching.text import words

LONGEST_TITLE = 1000

_LANGUAGE = (
    "arabic|bulgarian|chinese|croatian|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hungarian|"
    "icelandic|italian|japanese|korean|lithuanian|norwegian|persian|polish|portuguese|romanian|russian|serbian|"
    "slovak|slovene|slovenian|spanish|swedish|turkish|ukrainian"
)
_LANGUAGES = frozenset(_LANGUAGE.split("|"))
_PLACEHOLDERS = frozenset(["no title", "no title available", "title not available", "not available", "untitled"])
_MARKUP = re.compile(r"</?(?:su[bp]|inf|i|b|em)>", re.IGNORECASE)
# What indexers append to a title. Some of it mentions an erratum or a comment without being one.
_NOTE = re.compile(
    r"(?<!^)[\[(](?:review|\d+ refs|see comments?|(?:\w+ )?abstract|author'?s transl|with consumer summary"
    rf"|(?:in )?(?:{_LANGUAGE}))[\])]"
    r"|(?<!^)[\[(](?:(?:published )?erratum appears|retracted (?:article|in)|retraction in|reprinted from)\b.*"
    r"|(?<!^)\[(?:\d{1,2}|letter|editorial)\]\.?$",
    re.IGNORECASE,
)
# Kinds of notice about another paper. Words that also occur in ordinary titles count only at either end.
_NOTICES = [
    re.compile(pattern)
    for pattern in (
        # Web of Science and Embase title an erratum as its paper, followed by the paper's citation.
        r"\b(?:errat(?:um|a)|corrigend(?:um|a)|vol \d+ (?:pg )?[a-z]?\d+(?: \d{4})?|(?:19|20)\d\d \d+ [a-z]?\d+)\b"
        r"|^(?:author |publisher )?correction|correction$|berichtigung|исправлени|更 正|勘 误|訂 正|تصحيح|تصويب",
        r"\b(?:repl(?:y|ies)|responds?|rejoinder|antwort|reponse|respuesta|ответ|رد)\b"
        r"|^(?:authors? (?:s )?|in )?response|response$|回 复",
        r"\b(?:comments?|commentary|letters?|editorial|discussion|комментарий)\b|^re\b",
        r"\b(?:retraction|withdrawn|expression of concern)\b",
        r"\b(?:addendum|update)\b",
        r"\bprotocol\b",
    )
]
_NUMBERING = re.compile(
    r"\d+|\b(?:[ivx]{1,4}|[b-hj-n]|one|two|three|four|first|second|third|[一二三四五六七八九十上下])\b"
)
_PART = re.compile(r"\b(?:part|pt|teil|partie|parte|часть) (\w+)")
_NUMERALS = {
    word: str(number)
    for series in ("i ii iii iv v vi vii viii ix x", "one two three four", "first second third")
    for number, word in enumerate(series.split(), 1)
}
_ANY_SIGN = re.compile(r"[-+<>](?<! -)(?!(?<=-)\w)")  # a dash or a hyphen is none
_SIGNED = re.compile(r"\b(\w+)\(?([+-])(?!\w)|([<>]) ?=? ?(\d+)")
_PLAIN_SIGNS = str.maketrans("−–\u2010\u2011≤≥", "----<>")  # journals set a minus as any of these
_OPPOSITES = str.maketrans("+-<>", "-+><")
_FILLER = frozenset(["a", "an", "the", "and", "of", "in", "on", "for", "to", "s"])
# The letters that British spelling and plurals add: anaemia, tumour, labelled, trials.
_SPELLING = re.compile(r"[ao](?=e)|(?<=o)u|([a-z])(?=\1)|s\b")


class Likeness(IntEnum):
    UNRELATED = 0
    SIBLING = 1  # a notice about the other, or another part of its series
    MISSING = 2
    REWORDED = 3  # most words are shared: another translation, or another study
    EXTENDED = 4  # one lacks the other's subtitle or heading
    SAME = 5  # up to spelling


def normalise(title: str) -> str:
    title = title[:LONGEST_TITLE]
    if "<" in title:
        title = _MARKUP.sub("", title)
    if "[" in title or "(" in title:
        title = _NOTE.sub("", title)
    found = words(title)
    if len(found) > 1 and found[-1] in _LANGUAGES:
        before_language = title.rstrip(". ")[: -len(found[-1])]
        if before_language.endswith(". "):  # an indexer's note, as in "Zinc for colds. German."
            found.pop()
    normalised = " ".join(found)
    return "" if normalised in _PLACEHOLDERS else normalised


def likeness(a: str, b: str) -> Likeness:
    """Relate two normalised titles."""
    if not a or not b:
        return Likeness.MISSING
    if a == b:
        return Likeness.SAME
    unspaced_a, unspaced_b = a.replace(" ", ""), b.replace(" ", "")
    if unspaced_a == unspaced_b:
        return Likeness.SAME
    contained = _extends(a, unspaced_b) or _extends(b, unspaced_a)
    if not contained and fuzz.token_set_ratio(a, b) < 70 and fuzz.ratio(unspaced_a, unspaced_b) < 70:
        return Likeness.UNRELATED
    kinds = notices(a)
    if kinds != notices(b) or _parts(a) != _parts(b):
        return Likeness.SIBLING
    for kind in compress(_NOTICES, kinds):  # each database has its own word for one kind
        a, b = kind.sub("", a), kind.sub("", b)
    only_a, only_b = _words_not_in(a, b), _words_not_in(b, a)
    numbers_a, numbers_b = _numbers(only_a), _numbers(only_b)
    if numbers_a == numbers_b and _spelled_alike(only_a, only_b) and _shared_words(a, b) == _shared_words(b, a):
        return Likeness.SAME
    if (numbers_a - numbers_b and numbers_b - numbers_a) or _is_sequel(a, b) or _is_sequel(b, a):
        return Likeness.SIBLING
    return Likeness.EXTENDED if contained else Likeness.REWORDED


def _extends(title: str, unspaced: str) -> bool:
    """Whether the title only adds whole words, other than "non", around another that is given without spaces."""
    start = title.replace(" ", "").find(unspaced)
    if start < 0:
        return False
    found = title.split()
    word_ending_at = dict(zip(accumulate(map(len, found)), found, strict=True))
    ends_with_a_word = start + len(unspaced) in word_ending_at
    starts_with_a_word = start == 0 or start in word_ending_at
    return starts_with_a_word and ends_with_a_word and word_ending_at.get(start) != "non"


def notices(title: str) -> list[bool]:
    """Which kinds of notice about another paper the title announces."""
    return [bool(kind.search(title)) for kind in _NOTICES]


def signs(title: str) -> tuple[str, ...]:
    """The signs that `normalise` drops but that can tell two studies apart, as in "HER2+" and "<65"."""
    title = title[:LONGEST_TITLE]
    if not title.isascii():
        title = title.translate(_PLAIN_SIGNS)
    if not _ANY_SIGN.search(title):
        return ()
    title = _MARKUP.sub("", title).lower()
    return tuple(sorted({"".join(parts) for parts in _SIGNED.findall(title)}))


def have_opposite_signs(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """A sign that one title lacks proves nothing, since databases leave them out."""
    only_b = set(b) - set(a)
    return any(signed.translate(_OPPOSITES) in only_b for signed in a if signed not in b)


def _parts(title: str) -> list[str]:
    return [_NUMERALS.get(part, part) for part in _PART.findall(title) if part not in ("of", "in")]


def _words_not_in(title: str, other: str) -> str:
    return " ".join((Counter(title.split()) - Counter(other.split())).elements())


def _shared_words(title: str, other: str) -> list[str]:
    """In order, since switching from one drug to another is not the reverse."""
    shared = set(other.split()) - _FILLER
    return [word for word in dict.fromkeys(title.split()) if word in shared]


def _numbers(text: str) -> set[str]:
    return {_NUMERALS.get(number, number) for number in _NUMBERING.findall(text)}


def _is_sequel(title: str, other: str) -> bool:
    stem, _, last = title.rpartition(" ")
    return stem == other and bool(_NUMBERING.fullmatch(last))


def _spelled_alike(a: str, b: str) -> bool:
    """Allow British spelling, plurals, small words and one typo. Two would make hypotension of hypertension.

    So would one near the start of a word, where it makes asymptomatic of symptomatic, or macro of micro.
    """
    a, b = _common_spelling(a), _common_spelling(b)
    may_have_typo = min(len(a), len(b)) >= 5 and a[:3] == b[:3] and a.isascii() and (a + b).isalpha()
    return OSA.distance(a, b) <= (1 if may_have_typo else 0)


def _common_spelling(text: str) -> str:
    kept = (_NUMERALS.get(word, word) for word in text.split() if word not in _FILLER)
    return "".join(_SPELLING.sub("", word) for word in kept).replace("z", "s")
