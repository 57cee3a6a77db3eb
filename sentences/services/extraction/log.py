"""What the audit log says of a form, and of the work on it."""

from typing import Any

from screening.models import Event, Member
from screening.services.core import audit_log
from sentences.models import StudyForm


def record(member: Member, form: StudyForm, what: str, study_id: int | None = None, **detail: Any) -> None:
    audit_log.record(member.project, member, Event.Kind.EXTRACTION, f"{form.name}: {what}", study_id, **detail)
