"""The rules that say whether two records are one publication."""

from enum import IntEnum
from typing import NamedTuple

from screening.matching import fields
from screening.matching.keys import Key
from screening.matching.titles import Likeness, have_opposite_signs, likeness

DISTINCTIVE = 30  # characters; shorter titles, such as "Editorial" or "Hip fracture", recur by chance
YEARS_TO_PUBLISH = 5  # the longest that a preprint is taken to precede its paper


class Proof(IntEnum):
    """What makes a match sure. Stronger matches are merged first."""

    NONE = 0
    DOI_ALONE = 1  # one record has no title, so the DOI must not be that of a whole supplement
    CONTENT = 2
    PAGES = 3
    DOI = 4
    PMID = 5


class Verdict(NamedTuple):
    proof: Proof = Proof.NONE
    doubt: str = ""  # why a person should look
    contradicts: bool = False  # the two contradict each other, so no chain of matches may join them


UNKNOWN = Verdict()
DIFFERENT = Verdict(contradicts=True)
BY_DOI_ALONE = Verdict(Proof.DOI_ALONE)
BY_CONTENT = Verdict(Proof.CONTENT)
BY_PAGES = Verdict(Proof.PAGES)
BY_DOI = Verdict(Proof.DOI)
BY_PMID = Verdict(Proof.PMID)
_PREPRINT = Verdict(doubt="One may be a preprint of the other", contradicts=True)
_TOO_LITTLE = Verdict(doubt="Same title, with too little else to be sure")
_SIBLINGS = Verdict(doubt="One may be an erratum, a reply or another part", contradicts=True)


class Evidence(NamedTuple):
    """How two records compare. None means that there is no telling."""

    title: Likeness
    authors: bool | None
    journal: bool | None
    volume: bool | None
    page: bool | None
    years_apart: int
    distinctive: bool  # neither title is likely to recur by chance
    same_start: bool  # they start on one page of one volume
    same_range: bool  # and fill the same several pages, which two publications cannot


def judge(a: Key, b: Key) -> Verdict:
    same_pmid = bool(a.pmid) and a.pmid == b.pmid
    same_doi = bool(a.doi) and a.doi == b.doi
    pmids_differ = bool(a.pmid and b.pmid) and not same_pmid
    dois_differ = bool(a.doi and b.doi) and not same_doi
    if same_pmid:
        return _with_one_pmid(a, b, _compare(a, b))
    if a.trial and b.trial and a.trial != b.trial:
        return DIFFERENT  # sponsors register twin trials under one title and summary
    if a.preprint != b.preprint:
        preprint, other = (a, b) if a.preprint else (b, a)
        if _is_published(other, same_doi):
            return _preprint_and_paper(preprint, other)
    if pmids_differ and not same_doi and not fields.pages(a, b):
        return DIFFERENT  # whatever the titles, which are slow to compare
    evidence = _compare(a, b)
    verdict = _with_one_doi(a, b, evidence) if same_doi else _by_description(a, b, evidence)
    if pmids_differ:
        return Verdict(doubt="The PMIDs differ", contradicts=True) if verdict.proof >= Proof.PAGES else DIFFERENT
    if dois_differ:
        # This is no contradiction, since a third record's PMID can tie the two DOIs together. Groups check for that.
        return Verdict(doubt="The DOIs differ") if verdict.proof else Verdict(contradicts=verdict.contradicts)
    return verdict


def _compare(a: Key, b: Key) -> Evidence:
    title = likeness(a.title, b.title)
    journal = fields.journals(a.journal, b.journal)
    volume = fields.volumes(a, b)
    page = fields.pages(a, b)
    if a.notice != b.notice and title > Likeness.MISSING and not page and not (a.doi and a.doi == b.doi):
        title = Likeness.SIBLING
    if a.signs != b.signs and title > Likeness.MISSING and have_opposite_signs(a.signs, b.signs):
        title = Likeness.SIBLING
    years_apart = _years_apart(a, b)
    same_volume = years_apart <= 1 if volume else (journal is not False and not years_apart)
    same_start = bool(page) and same_volume
    same_range = same_start and a.page > 1 and a.last_page == b.last_page and a.last_page >= a.page + 2
    if same_range and title < Likeness.EXTENDED and (a.meeting or b.meeting):
        same_range = False  # the pages may be those of a whole session
    distinctive = _have_distinctive_titles(a, b)
    authors = fields.authors(a, b)
    return Evidence(title, authors, journal, volume, page, years_apart, distinctive, same_start, same_range)


def _years_apart(a: Key, b: Key) -> int:
    """0 if either year is unknown."""
    return abs(a.year - b.year) if a.year and b.year else 0


def _have_distinctive_titles(a: Key, b: Key) -> bool:
    return min(len(a.title), len(b.title)) >= DISTINCTIVE


def _is_published(key: Key, has_preprints_doi: bool) -> bool:
    """A record that is not marked as a preprint may still be a sparse copy of one."""
    return bool(key.journal or (key.doi and not has_preprints_doi))


def _preprint_and_paper(preprint: Key, paper: Key) -> Verdict:
    """They report one study, but their results may differ, and teams keep or drop the preprint by their own rules."""
    title = likeness(preprint.title, paper.title)
    authors = fields.authors(preprint, paper)
    abstracts = fields.abstracts(preprint, paper)
    if preprint.doi and preprint.doi == paper.doi:
        return _PREPRINT
    if title is Likeness.SIBLING or _years_apart(preprint, paper) > YEARS_TO_PUBLISH:
        return DIFFERENT
    if title >= Likeness.EXTENDED:
        is_alike = bool(authors or abstracts or _have_distinctive_titles(preprint, paper))
    else:
        is_alike = bool(authors and (title is Likeness.REWORDED or abstracts))
    return _PREPRINT if is_alike else DIFFERENT


def _with_one_pmid(a: Key, b: Key, evidence: Evidence) -> Verdict:
    """A PMID names one publication, but tools that look PMIDs up by title give some to a near namesake."""
    if evidence.title in (Likeness.SAME, Likeness.MISSING) or evidence.same_start or (a.doi and a.doi == b.doi):
        return BY_PMID
    contradicted = (
        (a.doi and b.doi) or evidence.page is False or evidence.years_apart > 1 or evidence.title is Likeness.SIBLING
    )
    if not contradicted and (evidence.title is Likeness.EXTENDED or evidence.authors or fields.abstracts(a, b)):
        return BY_PMID
    return Verdict(doubt="Same PMID, but the titles differ", contradicts=True)


def _with_one_doi(a: Key, b: Key, evidence: Evidence) -> Verdict:
    """One DOI can cover a whole supplement, a page of letters, or a paper and its erratum."""
    if evidence.title is Likeness.SIBLING:
        return DIFFERENT if evidence.page is False else _SIBLINGS
    if evidence.same_range and (evidence.authors is not False or evidence.title > Likeness.MISSING):
        return BY_DOI
    if evidence.authors is False:
        if evidence.title < Likeness.EXTENDED or evidence.page is False:
            return DIFFERENT
        if evidence.title is Likeness.SAME and fields.abstracts(a, b):
            return BY_DOI
        return Verdict(doubt="Same DOI and title, but the authors differ", contradicts=True)
    printed_elsewhere = evidence.page is False and (evidence.volume is False or a.meeting != b.meeting)
    if printed_elsewhere and evidence.title >= Likeness.EXTENDED:
        return Verdict(doubt="Same DOI and title, but the pages differ", contradicts=True)
    if evidence.title is Likeness.SAME and (evidence.page is not False or evidence.authors):
        return BY_DOI
    in_supplement = a.meeting or b.meeting
    if evidence.page is False:
        if in_supplement:
            return DIFFERENT
    elif evidence.title is Likeness.EXTENDED:
        if evidence.authors or not in_supplement:
            return BY_DOI
    elif not in_supplement:
        abstract = fields.abstracts(a, b)
        if evidence.title is Likeness.MISSING:
            if abstract is False:
                return Verdict(doubt="Same DOI, but the abstracts differ", contradicts=True)
            return BY_DOI if abstract else BY_DOI_ALONE
        may_share_a_page = evidence.page and _all_short(a, b)
        is_reworded = evidence.title is Likeness.REWORDED and abstract is not False and not may_share_a_page
        if evidence.authors and (abstract or is_reworded):
            return BY_DOI
    if evidence.authors or evidence.title > Likeness.MISSING:
        return Verdict(doubt="Same DOI, but the titles differ")
    return UNKNOWN


def _by_description(a: Key, b: Key, evidence: Evidence) -> Verdict:
    if evidence.title is Likeness.SIBLING:
        return _SIBLINGS if evidence.same_start and evidence.authors else DIFFERENT
    if evidence.same_start:
        return _on_one_page(a, b, evidence)
    if evidence.title < Likeness.REWORDED:
        return UNKNOWN
    contradictions = {
        "the authors differ": evidence.authors is False,
        "the years differ": evidence.years_apart > 1,
        "the journals differ": evidence.journal is False and not evidence.volume,
        "the volumes differ": evidence.volume is False,
        "the pages differ": evidence.page is False,
        "the issues differ": fields.issues(a, b) is False and not evidence.page,
        "one may be a conference abstract": a.meeting != b.meeting and _may_be_paper(b if a.meeting else a, evidence),
    }
    against = [reason for reason, holds in contradictions.items() if holds]
    if against:
        is_more_than_chance = evidence.distinctive or (evidence.authors and evidence.volume)
        if evidence.title >= Likeness.EXTENDED and is_more_than_chance and len(against) == 1:
            return Verdict(doubt=f"The titles match, but {against[0]}", contradicts=True)
        return DIFFERENT
    return _without_pages(a, b, evidence)


def _on_one_page(a: Key, b: Key, evidence: Evidence) -> Verdict:
    """A page can hold several letters or abstracts, even by one author, and volumes of all journals share numbers."""
    is_reworded = evidence.authors and evidence.title is Likeness.REWORDED
    if evidence.same_range and (evidence.title >= Likeness.EXTENDED or is_reworded):
        return BY_PAGES
    if evidence.title >= Likeness.EXTENDED:
        if evidence.authors is False:
            if not evidence.distinctive:
                return DIFFERENT
            if fields.abstracts(a, b):
                return BY_PAGES
            return Verdict(doubt="Same title and page, but the authors differ", contradicts=True)
        elsewhere = evidence.journal is False or evidence.volume is False or fields.issues(a, b) is False
        if elsewhere and not evidence.distinctive:
            return DIFFERENT
        if not evidence.distinctive and a.page == 1 and not fields.issues(a, b):  # every issue can have a page 1
            return _TOO_LITTLE
        same_volume = evidence.journal and evidence.volume
        if evidence.title is Likeness.SAME and (evidence.distinctive or evidence.authors or same_volume):
            return BY_PAGES
        if evidence.authors and (evidence.distinctive or not _all_short(a, b)) and fields.abstracts(a, b) is not False:
            return BY_PAGES
    if is_reworded and fields.abstracts(a, b) and not _all_short(a, b):
        return BY_PAGES
    are_related = evidence.authors is not False and evidence.title > Likeness.MISSING
    too_long_to_share_a_page = evidence.authors and not _all_short(a, b)
    if are_related or too_long_to_share_a_page:
        return Verdict(doubt="Same journal page, but the titles differ")
    return UNKNOWN


def _without_pages(a: Key, b: Key, evidence: Evidence) -> Verdict:
    """Nothing contradicts a match, but no page confirms it, as with online-first articles and sparse records."""
    abstract = fields.abstracts(a, b)
    if evidence.title is Likeness.SAME:
        if a.trial and b.trial:
            return BY_CONTENT
        # The year of going online can precede the volume's.
        years_fit = not evidence.years_apart or evidence.volume or not (a.volume and b.volume)
        is_unique = evidence.distinctive or abstract or (evidence.volume and fields.issues(a, b))
        if evidence.authors and years_fit and is_unique and (evidence.volume or evidence.journal):
            return BY_CONTENT
        is_more_than_chance = evidence.distinctive or evidence.authors or a.excerpt == b.excerpt
        if abstract and is_more_than_chance and not evidence.years_apart:
            return BY_CONTENT
        alike = (evidence.volume and evidence.journal) or (a == b and a.first_author and a.year)
        if alike and evidence.distinctive and not evidence.years_apart:
            return BY_CONTENT
        if evidence.distinctive or evidence.authors:
            return _TOO_LITTLE
    elif evidence.authors and evidence.volume and abstract and evidence.title is Likeness.EXTENDED:
        return BY_CONTENT
    elif abstract or (evidence.authors and evidence.distinctive and evidence.title is Likeness.EXTENDED):
        return Verdict(doubt="Similar titles, with too little else to be sure")
    return UNKNOWN


def _may_be_paper(key: Key, evidence: Evidence) -> bool:
    """Whether a record that is not marked as a conference abstract shows any sign of being a full paper.

    Many databases leave out the supplement, so the lack of a mark proves nothing.
    """
    if key.doi or key.pmid or evidence.years_apart:
        return True
    return not _all_short(key) or not (evidence.journal or evidence.volume)


def _all_short(*keys: Key) -> bool:
    """Each could be a letter or an abstract: none is known to run to three pages."""
    return all(key.last_page - key.page < 2 for key in keys)
