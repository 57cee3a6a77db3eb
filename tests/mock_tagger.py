"""An invented tagger whose every answer is known, so that tests neither move with the weights nor wait for them."""

import re

from sentences import tagger
from sentences.tagger import Entry, Phrase, SampleSize, Sentence, StudyDesign, Summary, Tagged

PHRASES = {
    "population": r"children|adults",
    "intervention": r"(?:oral )?(?:budesonide|beta.?blockers?)",
    "comparator": r"placebo",
    "outcome": r"wheeze|ha?emoglobin",
}
ABSTRACT = "Asthma 😀 is common. We randomised 120 children. They had budesonide or placebo. It eased wheeze."


def invented_tag(abstract, title=""):
    phrases = sorted(
        (Phrase(*match.span(), role, 0.9) for role in PHRASES for match in re.finditer(PHRASES[role], abstract, re.I)),
        key=lambda phrase: phrase.start,
    )
    sentences = []
    for match in re.finditer(r"[^.\s][^.]*\.", abstract):
        roles = {each.label for each in phrases if match.start() <= each.start < match.end()} - {"comparator"}
        labels = tuple(sorted(roles)) or ("background",)
        sentences.append(Sentence(*match.span(), labels, dict.fromkeys(tagger.SENTENCE_LABELS, 0.8)))
    size, design = re.search(r"\d+", abstract), re.search("randomised", abstract)
    return Tagged(
        sentences,
        phrases,
        sample_size=size and SampleSize(int(size[0]), *size.span()),
        study_design=design and StudyDesign("rct", *design.span()),
        summary=invented_summary(abstract, title),
    )


def invented_summary(abstract, title):
    """Every phrase of the title and the abstract, except in a sentence that opens with "Formerly"."""
    foreground = re.sub(r"Formerly[^.]*", lambda match: " " * len(match[0]), abstract)

    def entries(role):
        return [
            Entry(match[0], *match.span(), source)
            for source, text in (("title", title), ("abstract", foreground))
            for match in re.finditer(PHRASES[role], text, re.I)
        ]

    outcomes = entries("outcome")
    return Summary(entries("population"), entries("intervention"), entries("comparator"), outcomes[:1], outcomes[1:])
