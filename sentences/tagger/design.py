"""Read off the design that a study claims for itself."""

import re

from sentences.tagger.result import Sentence, Source, StudyDesign

_RANDOM = r"(?<!non-)(?<!non )(?<!not )(?<!quasi-)(?<!pseudo-)(?<!mendelian )randomi[sz]ed"
_BETWEEN = r"(?:[ ,/(-]{1,3}(?!(?:of|in|from|with|on|by|were|was|the|a|an)\b)[\w:.)]{1,20}){0,8}?[ ,-]{1,2}"
_STUDY = r"(?:study|trial|design|experiment|comparison|investigation|evaluation|analysis|survey|review|series)"
_OF_OTHERS = r"(?!,?(?: [\w,-]{1,20}){0,3} (?:trials|studies)\b)"

# In order of precedence: a review names the designs it includes, and a cluster trial is also randomised.
_PATTERNS = {
    "meta_analysis": r"meta-? ?(?:analysis|analytic|regression)",
    "systematic_review": r"(?:systematic|scoping|umbrella) (?:literature )?(?:review|overview)|systematically reviewed"
    r"|systematic (?:literature )?search|searched (?:the )?(?:MEDLINE|PubMed|EMBASE|Cochrane)",
    "cluster_rct": rf"(?:cluster[ -]|(?<!parallel.)group-|(?<=\ba )group ){_RANDOM}{_OF_OTHERS}(?:{_BETWEEN}{_STUDY})?"
    rf"|stepped[ -]wedge|{_RANDOM},? cluster",
    "crossover_rct": rf"{_RANDOM}{_BETWEEN}cross-? ?over{_OF_OTHERS}(?: {_STUDY})?"
    rf"|cross-? ?over{_BETWEEN}{_RANDOM}{_OF_OTHERS}(?: {_STUDY})?",
    "rct": rf"{_RANDOM}{_BETWEEN}{_STUDY}|RCT|random(?:ly)?[ ,](?:assigned|allocated|divided|allocation|assignment)"
    rf"|(?:assigned|allocated|divided),? (?:randomly|at random)|underwent randomi[sz]ation|in random order"
    rf"|{_RANDOM}{_OF_OTHERS}",
    "non_randomised": rf"(?:non|quasi|pseudo)[ -]?randomi[sz]ed{_OF_OTHERS}(?:{_BETWEEN}{_STUDY})?"
    rf"|quasi-? ?experiment(?:al)?(?: {_STUDY})?|interrupted time[ -]series"
    rf"|(?:before[ -](?:and[ -])?after|pre-?(?:test)?[ /-]?post-?(?:test)?) (?:intervention )?{_STUDY}",
    "case_control": rf"(?:nested )?case[ –-]control(?:led)?{_OF_OTHERS}(?: {_STUDY})?",
    "economic": r"cost[ -](?:effectiveness|utility|benefit|minimi[sz]ation) (?:analysis|study|model)"
    r"|economic evaluation|budget impact (?:analysis|model)",
    "retrospective_cohort": rf"(?:retrospective|historical){_BETWEEN}cohort(?: {_STUDY})?",
    "prospective_cohort": rf"prospective{_BETWEEN}cohort(?: {_STUDY})?",
    "cohort": rf"cohort {_STUDY}|longitudinal {_STUDY}",
    "cross_sectional": rf"cross[ -]?sectional{_BETWEEN}{_STUDY}|cross[ -]?sectional(?=[.,])"
    r"|(?:postal|mail|online|national|questionnaire|telephone) survey",
    "trial": rf"(?:phase (?:[1-4]|I{{1,3}}|IV)[ab]?|double[ -]blind(?:ed)?|single[ -](?:arm|blind)|open[ -]label"
    rf"|placebo[ -]controlled|cross-?over){_BETWEEN}(?:study|trial|design)"
    r"|(?:clinical|controlled|pilot|open) trial|open study",
    "case_series": r"case[ -]series|consecutive series|(?:report|describe)s? \w{1,6} cases",
    "case_report": r"case report|(?:report|present|describe)s? (?:on )?(?:a|the|an) (?:\w{1,12} )?case|a case of",
    "qualitative": rf"qualitative (?:{_STUDY}|interviews?|research)|focus groups?|semi-?structured interviews",
    "laboratory": r"in vitro|(?:rat|mouse|murine|rabbit|canine|porcine|animal) model|rats|mice|cell lines",
    "observational": rf"(?:observational|retrospective|prospective){_BETWEEN}{_STUDY}|chart review"
    r"|retrospectively (?:reviewed|analy[sz]ed)",
    "review": r"(?:this|narrative|literature|a) review|(?:we|article|paper) reviews?|review of the literature"
    r"|(?<=\[)review(?=\])",
}
_DESIGNS = {design: re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE) for design, pattern in _PATTERNS.items()}
_OWN_WORK = re.compile(
    r"\b(?:we|our|here|(?:this|the present|the current) (?!is\b|has\b|may\b)|aims?|objectives?|purpose)\b|^to ",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"\b(?:previous(?:ly)?|recent|earlier|prior|future|further|no|published) (?:[\w-]{1,20} ){0,2}$", re.IGNORECASE
)
_WANTED = re.compile(r"\b(?:needed|warranted|required|should|necessary|awaited)\b")


def _describes_this_study(sentence: Sentence, words: str) -> bool:
    """Openings and conclusions speak of other people's studies, and of those yet to be done."""
    if sentence.role in ("design", "methods") or not {"background", "outcome"} & set(sentence.labels):
        return True
    if "study_design" in sentence.labels or sentence.role == "objective":
        return True
    return bool(_OWN_WORK.search(words) or "were random" in words) and not _WANTED.search(words)


def _claim(text: str, spans: list[tuple[int, int]], source: Source) -> StudyDesign | None:
    for design, pattern in _DESIGNS.items():
        for start, end in spans:
            for match in pattern.finditer(text, start, end):
                if not _OTHER_WORK.search(text[max(start, match.start() - 50) : match.start()]):
                    return StudyDesign(design, *match.span(), source)
    return None


def study_design(abstract: str, sentences: list[Sentence], title: str) -> StudyDesign | None:
    own = [(s.start, s.end) for s in sentences if _describes_this_study(s, abstract[s.start : s.end])]
    claims = [
        claim for claim in (_claim(abstract, own, "abstract"), _claim(title, [(0, len(title))], "title")) if claim
    ]
    return min(claims, key=lambda claim: list(_DESIGNS).index(claim.value), default=None)
