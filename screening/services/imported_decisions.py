"""Turn the decisions, notes and labels that records bring from another tool into votes, notes and tags."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from screening import formats
from screening.errors import UserError
from screening.formats import Carried, Record
from screening.models import Chosen, Note, Project, Reference, Source, Tag, Vote
from screening.rules.consensus import Decision
from screening.services import merged_copies, notes, voting

UNNAMED = "Imported decisions"  # who decided, where the file does not say
MOST_REVIEWERS = 200


def check(source: Source, records: Sequence[Record], reviewers: set[str]) -> None:
    """Refuse, while nothing shows yet, a file that would fill the team with names. Adds to `reviewers`."""
    for record in records:
        found = formats.carried(record, source.options.get("label_column"))
        reviewers.update(found.votes, (note.reviewer for note in found.notes))
    if len(reviewers) > MOST_REVIEWERS:
        raise UserError(f"This file names more than {MOST_REVIEWERS} reviewers. Import it without its decisions.")


def carry(project: Project, source: Source, citation_ids: Sequence[int]) -> None:
    """Under the lock: record each copy's work on that copy, once. `merged_copies` then takes it to the keeper."""
    done = {
        origin
        for model in (Vote, Note, Tag)
        for origin in model.objects.filter(origin__in=citation_ids, at=source.created_at).values_list("origin")
    }
    member, reason_id = cache(partial(merged_copies.stand_in, project)), cache(partial(_reason_id, project))
    votes: list[Vote] = []
    remarks: list[Note] = []
    tags: list[Tag] = []
    for pk, extra in Reference.objects.filter(pk__in=citation_ids).order_by("pk").values_list("pk", "extra"):
        if (pk,) in done:
            continue
        found = formats.carried(Record(extra=extra), source.options.get("label_column"))
        on: dict[str, Any] = {"citation_id": pk, "origin_id": pk, "at": source.created_at}
        reason = None
        for name, decision, ruling in _ballots(found):
            vote = Vote(project=project, member=member(name), decision=decision, ruling=ruling, **on)
            vote.chosen = Chosen.IMPORTED
            if decision == Decision.EXCLUDE and found.reasons:
                vote.reason_id = reason = reason_id(found.reasons[0][:120])
            votes.append(vote)
        texts = [(note.reviewer, note.text) for note in found.notes]
        if len(found.reasons) > bool(reason):  # a vote holds only one
            texts.append(("", f"Reasons: {'; '.join(found.reasons)}"))
        remarks += [Note(member=member(name or UNNAMED), text=text[:10_000], **on) for name, text in texts]
        names = {notes.tag_name(label.strip().lower()[:60]) for label in found.labels if label.strip()}
        tags += [Tag(member=member(UNNAMED), name=name, **on) for name in sorted(names)]
    voting.record(project, votes, rank_now=False)
    Note.objects.bulk_create(remarks)
    Tag.objects.bulk_create(tags)


def _ballots(found: Carried) -> list[tuple[str, str, bool]]:
    """Named votes count as votes. The file's own outcome is a ruling, unless it only repeats them."""
    ballots = [(name or UNNAMED, decision, False) for name, decision in found.votes.items()]
    if found.decision == Decision.MAYBE:
        return ballots or [(UNNAMED, found.decision, False)]
    if found.decision and {found.decision} != set(found.votes.values()):
        ballots.append((UNNAMED, found.decision, True))
    return ballots


def _reason_id(project: Project, label: str) -> int:
    """Another tool's reason stays on its votes without joining the list that reviewers choose from."""
    known = project.reasons.filter(label__iexact=label).first()
    return (known or project.reasons.create(label=label, position=1000, retired=True)).pk
