"""The disclosure of automated aids: what each was, its version, its purpose, how it was checked and who decided.

These are the aids that Siftwell itself gives in selecting studies. `language_model.py` words the language model's.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from screening.learning.votes import Selected
from screening.rules import methods, stop_claims
from screening.rules.methods import order, stops
from screening.rules.methods.sections import Aid, Section, Sentence
from screening.rules.wording import counted, listed, or_none

POSITION_STATEMENT = (
    "Flemyng E, Noel-Storr A, Macura B, et al. Position statement on artificial intelligence (AI) use in evidence "
    "synthesis across Cochrane, the Campbell Collaboration, JBI and the Collaboration for Environmental Evidence 2025. "
    "Environmental Evidence 2025;14:20."
)
INTRODUCTION = Section(
    "Automated aids",
    [
        Sentence(
            "We report each automated aid that we used, following the RAISE recommendations (Responsible use of AI in "
            "evidence SynthEsis).",
            POSITION_STATEMENT,
        ),
        Sentence("None of them decided whether a study was eligible."),
    ],
)


class Duplicates(NamedTuple):
    """What became of duplicate detection's findings."""

    versions: Sequence[str]
    merged: int  # by the imports themselves
    doubtful: int  # pairs that it left to a person
    compared: int  # of those
    separated: int  # merges that a person undid


class MatchedPdfs(NamedTuple):
    versions: Sequence[str]
    attached: int


def of_selection(
    facts: methods.Facts, duplicates: Duplicates, pdfs: MatchedPdfs, stop_versions: Sequence[str]
) -> list[Aid]:
    """In the order of a review's steps. An aid that left no mark on the review is not listed."""
    return [
        *_duplicate_detection(duplicates),
        *_ranking(facts),
        *_citation_links(facts),
        *_second_votes(facts),
        *_second_looks(facts),
        *_stopping_rule(facts.stops, stop_versions),
        *_pdf_matching(pdfs),
    ]


def _siftwell(versions: Sequence[str]) -> str:
    return f"Siftwell {listed(versions)}"


def _duplicate_detection(found: Duplicates) -> Iterator[Aid]:
    if not found.merged and not found.doubtful:
        return
    check = "Merged records were kept, and could be inspected and separated."
    if found.separated:
        check += f" We separated {counted(found.separated, 'record')} again."
    decision = f"The rules merged {counted(found.merged, 'record')} on import." if found.merged else ""
    if found.doubtful:
        pairs = counted(found.doubtful, "doubtful pair")
        decision += f" Of {pairs} left to a person, we compared {or_none(found.compared)}."
    yield Aid(
        name="Duplicate detection, by fixed rules",
        version=_siftwell(found.versions),
        purpose="To find records of the same publication, from their identifiers, titles, authors and sources.",
        check=check,
        decision=decision.strip(),
    )


def _ranking(facts: methods.Facts) -> Iterator[Aid]:
    ranked = order.ranked(facts.presented)
    if not ranked:
        return
    versions = list(dict.fromkeys(model.version for _, model in ranked))
    audited = sum(stop.audit.read for stop in facts.stops if stop.audit)
    if audited:
        relevant = sum(stop.audit.relevant for stop in facts.stops if stop.audit)
        check = f"Of {counted(audited, 'unscreened record')} drawn at random and read, we kept {or_none(relevant)}."
    elif facts.flow.count("unread"):
        check = "We did not check it on a random sample of the records that were left unscreened."
    else:
        check = "Every record was screened, so the order left none out."
    yield Aid(
        name="Ranking, by support vector machines trained on our own votes",
        version=_siftwell(versions),
        purpose=f"To choose what to screen next. It chose {counted(sum(size for size, _ in ranked), 'record')}.",
        check=check,
        decision="Reviewers decided on every record that was screened.",
    )


def _citation_links(facts: methods.Facts) -> Iterator[Aid]:
    linked = [(size, model) for size, model in order.ranked(facts.presented) if model.links]
    if not linked:
        return
    versions = list(dict.fromkeys(model.version for _, model in linked))
    yield Aid(
        name="Citation links from OpenAlex",
        version=f"{_siftwell(versions)}, with OpenAlex's data as it stood when fetched",
        purpose=f"To help rank {counted(sum(size for size, _ in linked), 'record')}, by which works cite which.",
        check="They were not checked apart from the ranking.",
        decision="They changed only the order of screening.",
    )


def _second_votes(facts: methods.Facts) -> Iterator[Aid]:
    selected = facts.selected
    if not selected[Selected.DOUBTFUL] and not selected[Selected.SAMPLED]:
        return
    sampled = selected[Selected.SAMPLED]
    check = f"To measure what it missed, a second vote also went to {counted(sampled, 'exclusion')} drawn at random."
    yield Aid(
        name="Selection of second votes, by a statistical model",
        version=_siftwell(facts.versions),
        purpose=f"To choose the exclusions most likely to be wrong. It chose {or_none(selected[Selected.DOUBTFUL])}.",
        check=check if sampled else "No random sample of the other exclusions had a second vote.",
        decision="A second reviewer voted on each. The other exclusions rest on one reviewer's vote.",
    )


def _second_looks(facts: methods.Facts) -> Iterator[Aid]:
    looks = facts.second_looks + facts.own_looks
    if looks:
        yield Aid(
            name="Suggestion of second looks",
            version=_siftwell(facts.versions),
            purpose="To point out decisions worth reading again, by their likeness or links to the included records.",
            check=f"Reviewers read {counted(looks, 'record')} again.",
            decision="A lead asked for the second looks, and reviewers decided.",
        )


def _stopping_rule(every_stop: Sequence[stops.Stop], versions: Sequence[str]) -> Iterator[Aid]:
    if not every_stop:
        return
    checks = [stop_claims.track_record(stop.settings) for stop in every_stop]
    checks = list(dict.fromkeys(filter(None, checks))) or ["It is a published rule."]
    if any(stop_claims.language_model_caveat(stop.assessment) for stop in every_stop):
        checks.append("It was tested only on reviews without a language model, and ours earned no credit in it.")
    audited = sum(stop.audit.read for stop in every_stop if stop.audit)
    if audited:
        checks.append(f"We audited {counted(audited, 'unscreened record')}, drawn at random.")
    elif any(stop.assessment.unread for stop in every_stop):
        checks.append("We did not audit the unscreened records.")
    rules = listed(list(dict.fromkeys(stop.settings.rule for stop in every_stop)))
    when = "once the rule was met" if every_stop[-1].rule_met else "before the rule's conditions were all met"
    reopened = "" if every_stop[-1].in_force else f" {stops.reopening(every_stop[-1])}"
    yield Aid(
        name=f"Stopping rule ({rules})",
        version=_siftwell(versions),
        purpose="To advise when screening could stop.",
        check=" ".join(checks),
        decision=f"A lead decided to stop, {when}.{reopened}",
    )


def _pdf_matching(pdfs: MatchedPdfs) -> Iterator[Aid]:
    if pdfs.attached:
        yield Aid(
            name="Matching of PDFs, by fixed rules",
            version=_siftwell(pdfs.versions),
            purpose=f"To attach {counted(pdfs.attached, 'uploaded PDF')} to the right report, by identifier or title.",
            check="It attached a PDF only where exactly one report matched. Reviewers could replace it.",
            decision="People attached the other PDFs, and assessed the reports.",
        )
