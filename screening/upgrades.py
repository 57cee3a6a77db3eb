"""Convert what an earlier release stored in another way. Migrations do it to a database, and unpacking to an archive.

A migration sees the models as they were in its day, so each function takes the registry to find them in.
"""

from collections import defaultdict

from django.apps.registry import Apps
from more_itertools import chunked

from screening.rules import kinds
from screening.upgrade_votes import sight_of_votes


def pasted_abstracts(apps: Apps, project_id: int) -> None:
    """0.1.0 wrote a pasted abstract into the record, as if it had been imported. It is now a correction."""
    events = apps.get_model("screening", "Event").objects
    corrections = apps.get_model("screening", "RecordCorrection").objects
    pastes = events.filter(project=project_id, kind="edit", citation__isnull=False, member__isnull=False)
    for paste in pastes.filter(summary="Pasted in the missing abstract").exclude(detail__has_key="field"):
        citation = paste.citation
        reference = citation.reference
        text = reference.own.get("abstract", reference.abstract)  # a fuller copy may have displaced it since
        paste.detail = {"field": "abstract", "old": "", "new": text}
        paste.save(update_fields=["detail"])
        if not text:
            continue
        corrections.create(
            citation_id=citation.duplicate_of_id or citation.pk,
            origin=citation,
            member_id=paste.member_id,
            at=paste.at,
            field="abstract",
            text=text,
            pasted=True,
        )
        if citation.duplicate_of_id:
            reference.abstract = ""
        else:
            reference.own["abstract"] = ""
        reference.save(update_fields=["abstract", "own"])


def unread_at_the_stop(apps: Apps, project_id: int) -> None:
    """0.1.0 did not list what a stop left unread. While one is in force, that is the rest of the pool."""
    citations = apps.get_model("screening", "Citation").objects
    pool = citations.filter(project=project_id, source__status="done", duplicate_of=None)
    for stop in apps.get_model("screening", "Stop").objects.filter(project=project_id, ended_at=None):
        read = {decision["citation"] for decision in stop.record["decisions"]}
        stop.unread = sorted(set(pool.values_list("id", flat=True)) - read)
        stop.save(update_fields=["unread"])


def kinds_of_citations(apps: Apps, project_id: int) -> None:
    """Citations did not store their publication types and designs, which filters read from the references."""
    citations = apps.get_model("screening", "Citation").objects
    rows = citations.filter(project=project_id).order_by("id")
    rows = rows.values_list("id", "kinds", "reference__title", "reference__publication_types")
    for part in chunked(rows.iterator(), 2000):  # in order, since PostgreSQL moves each row that it updates
        changed = defaultdict(list)  # ids, by their kinds
        for pk, stored, title, publication_types in part:
            found = kinds.of(title or "", publication_types or [])
            if found != stored:
                changed[found].append(pk)
        for found, ids in changed.items():
            citations.filter(pk__in=ids).update(kinds=found)


def aids_in_the_log(apps: Apps, project_id: int) -> None:
    """In 0.1.0, only its wording told that a line was about duplicate detection or the matching of a PDF."""
    lines = apps.get_model("screening", "Event").objects.filter(project=project_id, detail={})
    imports = lines.filter(kind="import", summary__regex=r"^Imported .*: [0-9,]+ read = .* rejected$")
    evidence = "its title|the identifier in its name|the DOI in its metadata|the DOI on its first page"
    matches = lines.filter(kind="fulltext", summary__regex=rf"^Attached .*, matched by ({evidence})$")
    for aided in (imports, matches):
        aided.update(detail={"siftwell_version": "0.1.0"})
    lines.filter(kind="merge", summary__startswith="Unmerged ").update(detail={"unmerged": True})


# What a project from an archive of format 1 needs, in the order of the migrations
FROM_ARCHIVE_1 = [pasted_abstracts, unread_at_the_stop, sight_of_votes, aids_in_the_log]
