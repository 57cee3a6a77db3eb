"""What is handed over: the studies that are done, and the judgements that are settled."""

from dataclasses import dataclass
from typing import NamedTuple

from sentences.rules.bias.judgements import Appraisal
from sentences.rules.extraction.definition import Definition, Field, Scope
from sentences.rules.extraction.study_data import Arm, Datum, StudyData

NOT_EXTRACTED = "Not extracted"  # a question that was added after the study was finished
WHOLE_STUDY = "Whole study"
INTERVENTION = "intervention"  # an arm's question with this label says which of the review's interventions it had


@dataclass(frozen=True)
class Study:
    id: int  # of its main report
    name: str  # "Okafor 2019"
    retraction: str  # of any of its reports
    title: str
    year: int | None
    doi: str
    data: StudyData

    @property
    def label(self) -> str:
        return f"{self.name} ({self.retraction.lower()})" if self.retraction else self.name

    def arm(self, arm_id: str | None) -> Arm | None:
        return next((arm for arm in self.data.arms if arm.id == arm_id), None)

    def arm_name(self, arm_id: str | None) -> str:
        arm = self.arm(arm_id)
        return arm.name if arm else WHOLE_STUDY


class Finding(NamedTuple):
    """Something that the files lack, or that would make them wrong."""

    form_id: int  # of the form on which it is mended
    study_id: int | None  # None if it is about no one study
    study: str
    message: str
    blocks: bool = False  # whether RevMan's files are held back until it is mended

    @property
    def in_words(self) -> str:
        return f"{self.study}: {self.message}" if self.study else self.message


@dataclass(frozen=True)
class Review:
    name: str
    form_id: int  # 0 if it has no extraction form
    form: Definition
    studies: list[Study]  # by name
    unfinished: dict[int, str]  # the names of the included studies whose extraction is not done
    appraisals: list[Appraisal]
    unassessed: list[str]  # the names of the included studies that have no settled judgement with any tool

    @property
    def unfinished_note(self) -> str:
        if not self.unfinished:
            return ""
        return f"Not shown, since their extraction is not finished: {', '.join(self.unfinished.values())}."

    @property
    def unassessed_note(self) -> str:
        if not self.unassessed:
            return ""
        return f"Not shown, since they have no settled judgement: {', '.join(self.unassessed)}."

    def intervention(self, arm: Arm | None) -> str:
        """Empty unless the form asks which of the review's interventions each arm had."""
        for field in self.form.asked(Scope.ARM):
            if arm and field.label.strip().casefold() == INTERVENTION and arm.fields[field.key].value:
                return arm.fields[field.key].text
        return ""

    def finding(self, study: Study, message: str, *, blocks: bool = False) -> Finding:
        return Finding(self.form_id, study.id, study.name, message, blocks)


def text_of(field: Field, datum: Datum) -> str:
    """Empty only for an optional question that was left out."""
    return datum.text or ("" if field.optional else NOT_EXTRACTED)
