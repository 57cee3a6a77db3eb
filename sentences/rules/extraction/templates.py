"""The forms that a lead can start from."""

from dataclasses import dataclass

from sentences.rules.extraction.definition import (
    DESIGN,
    POPULATION,
    SAMPLE_SIZE,
    Choice,
    Definition,
    Field,
    Kind,
    Scope,
)
from sentences.tagger import DESIGNS


@dataclass(frozen=True)
class Template:
    name: str
    description: str
    definition: Definition


def _ask(key: str, label: str, kind: Kind = Kind.TEXT, guidance: str = "", optional: bool = False) -> Field:
    return Field(key=key, label=label, kind=kind, guidance=guidance, optional=optional)


def _choose(key: str, label: str, choices: list[str], kind: Kind = Kind.CHOICE) -> Field:
    offered = tuple(Choice(key=choice, label=choice) for choice in choices)
    return Field(key=key, label=label, kind=kind, choices=offered)


def _design(*keys: str) -> Field:
    """Its choices have the evidence table's keys."""
    choices = [Choice(key=key, label=DESIGNS[key]) for key in keys]
    return Field(key=DESIGN, label="Design", kind=Kind.CHOICE, choices=(*choices, Choice(key="other", label="Other")))


def _section(name: str, *fields: Field) -> list[Field]:
    return [field.model_copy(update={"section": name}) for field in fields]


def _for_each(scope: Scope, *fields: Field) -> list[Field]:
    return [field.model_copy(update={"scope": scope}) for field in fields]


_COUNTRIES = _ask("countries", "Countries")
_SETTING = _ask("setting", "Setting", guidance="The kind of care, and how many centres.")
_DATES = [_ask("start_date", "Recruitment began", Kind.DATE), _ask("end_date", "Recruitment ended", Kind.DATE)]
_POPULATION = _ask(POPULATION, "Population", Kind.PARAGRAPH, "Who was studied, in a sentence.")
_ELIGIBILITY = [
    _ask("inclusion", "Inclusion criteria", Kind.PARAGRAPH),
    _ask("exclusion", "Exclusion criteria", Kind.PARAGRAPH),
]
_AGE = _ask("age", "Age", guidance="As reported, such as mean 58.9 (SD 15.0).")
_WOMEN = _ask("women", "Women (%)", Kind.NUMBER)
_FOLLOW_UP = _ask("follow_up", "Length of follow-up")
_REMARKS = _section(
    "Funding and notes",
    _ask("funding", "Funding", Kind.PARAGRAPH),
    _ask("interests", "Conflicts of interest", Kind.PARAGRAPH),
    _ask("notes", "Notes", Kind.PARAGRAPH, "Anything else, such as what to ask the authors.", optional=True),
)
_DEFINITION = _ask("definition", "Definition", guidance="How the study defined and measured it.", optional=True)

_TRIAL = [
    *_section(
        "Methods",
        _design("rct", "cluster_rct", "crossover_rct", "non_randomised", "trial"),
        _ask("registration", "Trial registration", guidance="Such as an NCT or ISRCTN number."),
        _COUNTRIES,
        _SETTING,
        *_DATES,
        _FOLLOW_UP,
        _choose(
            "blinded",
            "Who was blinded",
            ["Participants", "Carers", "Outcome assessors", "Analysts", "Nobody"],
            Kind.CHOICES,
        ),
    ),
    *_section(
        "Participants", _POPULATION, _ask(SAMPLE_SIZE, "Number randomised", Kind.COUNT), *_ELIGIBILITY, _AGE, _WOMEN
    ),
    *_REMARKS,
    *_for_each(
        Scope.ARM, _ask("description", "What was given", Kind.PARAGRAPH, "Dose, route, how often and for how long.")
    ),
    *_for_each(Scope.OUTCOME, _DEFINITION),
]

_DIAGNOSTIC = [
    *_section(
        "Methods",
        _design("cross_sectional", "prospective_cohort", "retrospective_cohort", "case_control", "rct"),
        _choose("sampling", "Sampling", ["Consecutive", "Random", "Convenience", "Cases and controls"]),
        _COUNTRIES,
        _SETTING,
        *_DATES,
    ),
    *_section(
        "Participants",
        _POPULATION,
        _ask(SAMPLE_SIZE, "Number enrolled", Kind.COUNT),
        _ask("prior_tests", "Presentation and earlier tests", Kind.PARAGRAPH),
        _AGE,
        _WOMEN,
    ),
    *_section(
        "Reference standard",
        _ask("target_condition", "Target condition"),
        _ask("reference_standard", "Reference standard", Kind.PARAGRAPH),
        _ask("interval", "Time between index test and reference standard"),
        _ask("left_out", "People left out of the 2×2 table", Kind.PARAGRAPH, "How many, and why."),
    ),
    *_REMARKS,
    *_for_each(
        Scope.OUTCOME,
        _ask("conduct", "How it was done and read", Kind.PARAGRAPH),
        _choose("prespecified", "Threshold set in advance", ["Yes", "No", "No threshold"]),
    ),
]

_OBSERVATIONAL = [
    *_section(
        "Methods",
        _design(
            "prospective_cohort", "retrospective_cohort", "cohort", "case_control", "cross_sectional", "case_series"
        ),
        _ask("data_source", "Source of the data", guidance="Such as a registry, health records or a survey."),
        _COUNTRIES,
        _SETTING,
        *_DATES,
        _FOLLOW_UP,
    ),
    *_section(
        "Participants", _POPULATION, _ask(SAMPLE_SIZE, "Number included", Kind.COUNT), *_ELIGIBILITY, _AGE, _WOMEN
    ),
    *_REMARKS,
    *_for_each(Scope.ARM, _ask("description", "Exposure, and how it was measured", Kind.PARAGRAPH)),
    *_for_each(
        Scope.OUTCOME, _DEFINITION, _ask("adjusted_for", "Adjusted for", guidance="Type “nothing” for a crude result.")
    ),
]

_SCOPING = [
    *_section(
        "Source",
        _ask("aim", "Aim", Kind.PARAGRAPH),
        _design(*DESIGNS),
        _choose("approach", "Approach", ["Quantitative", "Qualitative", "Mixed methods", "Not empirical"]),
        _COUNTRIES,
    ),
    *_section(
        "Population, concept and context",
        _POPULATION,
        _ask(SAMPLE_SIZE, "Number of participants", Kind.COUNT),
        _ask("concept", "Concept", Kind.PARAGRAPH, "The intervention, phenomenon or idea that it examines."),
        _ask("context", "Context", Kind.PARAGRAPH),
    ),
    *_section(
        "Findings",
        _ask("findings", "Findings that bear on the review's question", Kind.PARAGRAPH),
        _ask("gaps", "Gaps that the authors name", Kind.PARAGRAPH),
    ),
    *_REMARKS,
]

TEMPLATES = {
    "trial": Template(
        "Intervention trial",
        "Methods, participants, arms, and results for each arm.",
        Definition(fields=tuple(_TRIAL), arm_word="arm", outcome_word="outcome"),
    ),
    "diagnostic": Template(
        "Diagnostic accuracy",
        "The reference standard, and a 2×2 table for each test and threshold.",
        Definition(fields=tuple(_DIAGNOSTIC), outcome_word="test"),
    ),
    "observational": Template(
        "Observational study",
        "Exposed and control groups, and effects with what they were adjusted for.",
        Definition(fields=tuple(_OBSERVATIONAL), arm_word="group", outcome_word="outcome"),
    ),
    "scoping": Template(
        "Scoping review",
        "Population, concept, context and findings, with no numerical results.",
        Definition(fields=tuple(_SCOPING)),
    ),
}
