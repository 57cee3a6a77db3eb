"""An invented site with an object of each kind, and people in every role."""

from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import override_settings
from django.utils import timezone

from accounts import admission, tokens
from accounts.models import User
from screening import formats
from screening.models import Job, Lookup, PdfAttempt, Pilot, Source, Stage, Vocabulary
from screening.queries import pool
from screening.queries.votes import conflicts
from screening.services.core import jobs, outside_services, site_settings
from screening.services.duplicates import corrections, merging
from screening.services.fulltext import documents, paper_requests
from screening.services.imports import sources
from screening.services.projects import deletion, invitations, project_setup, reasons, team
from screening.services.projects.archive import packing
from screening.services.ranking import refreshing, simulations
from screening.services.stopping import stop_control
from screening.services.votes import bulk_actions, known_studies, notes
from sentences import tagger
from sentences.queries import studies
from sentences.rules.cell_editing import Typed
from sentences.rules.corrections import Part
from sentences.services import categories, correcting
from tests import factories
from tests.bias import world as bias
from tests.extraction import world as extraction
from tests.factories import vote, work
from tests.language_model import world as language_model
from tests.living import world as living
from tests.mock_tagger import ABSTRACT, invented_tag
from tests.pdfs import pdf
from tests.routes import rolled_back
from tests.suggestions import world as suggestions

# Whatever a person can type starts with this, which is markup in a page and a formula in a spreadsheet.
HOSTILE = '=<hostile a="1">'
CAST = {
    "reviewer": {},
    "colleague": {},
    "adjudicator": {"adjudicator": True},
    "observer": {"role": "observer", "adjudicator": True},
    "removed": {"role": "lead", "removed_at": timezone.now()},
    "deactivated": {"role": "lead"},
}
CITATIONS = [
    *("citation", "further_report", "no_pdf", "excluded_report", "fulltext_conflict", "blind_fulltext"),
    *(
        "excluded",
        "conflict",
        "resolved",
        "known",
        "main_copy",
        "duplicate",
        "doubtful",
        "similar",
        "apart",
        "other_apart",
    ),
    *("blind_abstract", "blind_pilot", "piloted", "unread", "no_abstract"),
]


@contextmanager
def site(folder):
    """A scratch folder for files, a quick tagger, and a transaction that takes everything away again."""
    with (
        override_settings(MEDIA_ROOT=folder),
        mock.patch.object(tagger, "tag", invented_tag),
        mock.patch.object(packing, "_REPORT_SECONDS", 3600),  # its thread cannot see into the transaction
        rolled_back(),
    ):
        yield


def build():
    """`users` by role, `members` of the main project by role, and `ids` for the placeholders of `calls`."""
    users = {name: factories.user(name) for name in ["lead", *CAST, "stranger"]}
    users["admin"] = admin = factories.user("admin", is_admin=True)
    for name, user in users.items():
        user.name = f"{HOSTILE} {name}"
        user.is_active = name != "deactivated"
    User.objects.bulk_update(users.values(), ["name", "is_active"])
    members, ids = review(users)
    tokens.create(users["reviewer"], HOSTILE)
    site_settings.write_secret(outside_services.OPENALEX_KEY, "invented")  # the tests' settings give it no address
    site_settings.write(outside_services.LINK_RESOLVER, f"https://library.example/{HOSTILE}")
    gone = _team(users)["lead"]
    deletion.delete(gone, gone.project.name)
    link = admission.make_link(admin, HOSTILE)
    ids |= {
        "deleted_project": gone.project_id,
        "user": users["stranger"].pk,
        "api_token": users["reviewer"].api_tokens.get().pk,
        "link": link.pk,
        "link_token": link.token,
        "vocabulary": Vocabulary.objects.create(name=HOSTILE).pk,
    }
    return SimpleNamespace(users=users, members=members, ids=ids)


def review(users):
    """A project in full swing, beside one that can stop and one that has. Returns its members, and the ids."""
    members = _team(users, abstract_reviewers=2, fulltext_reviewers=2)
    lead = members["lead"]
    reviewer = members["reviewer"]
    project = lead.project
    reasons.rename(lead, lead.project.reasons.first().pk, f"{HOSTILE} first reason")
    project_setup.add_terms(lead, [HOSTILE, "asthma"], positive=True)
    reason, other_reason = project.reasons.all()[:2]
    rows = dict(zip(CITATIONS, factories.citations(project, list(map(_record, CITATIONS)), HOSTILE), strict=True))
    ids = {name: row.pk for name, row in rows.items()}
    ids |= {name: member.pk for name, member in members.items()}
    ids |= {"project": project.pk, "reason": reason.pk, "other_reason": other_reason.pk}
    corrections.correct(lead, ids["citation"], {"title": f"{HOSTILE} corrected citation"})
    _screen(members, ids)
    ids["note"] = notes.add_note(reviewer, ids["citation"], HOSTILE, Stage.FULLTEXT).pk
    ids |= _imports(lead, rows) | _files(reviewer, ids) | _stops(users)
    extractors = _team(users)
    ids |= extraction.build(extractors, HOSTILE)
    ids |= bias.build(extractors, ids, HOSTILE)
    ids |= living.build(_team(users), HOSTILE)
    ids |= language_model.build(_team(users), HOSTILE)
    ids |= suggestions.build(extractors, ids, HOSTILE)
    _lookups(reviewer, rows)

    pilot = Pilot.objects.create(project=project)
    pilot.participants.set([lead, reviewer, members["colleague"]])
    pool.records(project).filter(pk__in=[ids["blind_pilot"], ids["piloted"]]).update(pilot=pilot)
    for member in pilot.participants.all():
        vote(member, ids["piloted"], "exclude" if member == lead else "include")
    invitation = invitations.invite(lead, "reviewer", HOSTILE)
    labelled = [replace(factories.record(n, n % 3 == 0), extra={"label": str(int(n % 3 == 0))}) for n in range(6)]
    options = {"label_column": "label", "final_column": "", "strategies": ["random"], "repeats": 1, "batch": 10}
    file = ContentFile(b"".join(formats.write(labelled, "csv", ["label"])), f"{HOSTILE}.csv")
    ids |= {
        "pilot": pilot.pk,
        "invitation": invitation.pk,
        "token": invitation.token,
        "vacant": project.members.create(name=f"{HOSTILE} from an archive").pk,
        "term": project.terms.first().pk,
        "action": bulk_actions.start(reviewer, pool.records(project).filter(pk=ids["excluded"]), "tag", tag="bulk").pk,
        "simulation": simulations.start(lead, file, **options).pk,
        "seen": conflicts.newest_vote(lead, Stage.ABSTRACT, rows["conflict"]).pk,
    }
    catch_up(project)
    correcting.set_fact(reviewer, ids["citation"], None, Part.DESIGN, None)
    correcting.set_entries(reviewer, ids["citation"], Part.OUTCOME, [Typed(HOSTILE, primary=True)])
    ids["category"] = categories.merge(reviewer, Part.OUTCOME, [HOSTILE], f"{HOSTILE} category").pk
    packing.start(lead)
    work(may_fail=True)
    team.set_blind(lead, blind=True)

    study = studies.of(lead, ids["citation"])
    ids |= {
        "study_stamp": study.stamp(ids["citation"]),
        "sentence_stamp": study.report(ids["citation"]).tags.sentences[0].stamp,
        "design_stamp": study.cell(Part.DESIGN).stamp,
        "size_stamp": study.cell(Part.SAMPLE_SIZE).stamp,
    }
    ids |= {
        name: project.jobs.create(kind="simulate", arguments={"simulation": 0}, key=f"{name}:{project.pk}", **job).pk
        for name, state in (("job", Job.State.RUNNING), ("failed_job", Job.State.FAILED))
        for job in [{"state": state, "title": HOSTILE, "message": HOSTILE, "finished_at": timezone.now()}]
    }
    ids["failed_simulation"] = _failed_simulation(lead, options)
    return members, ids


def _failed_simulation(lead, options):
    """One that waits for its label column to be chosen."""
    options = options | {"label_columns": [HOSTILE, "label"], "columns": [HOSTILE, "label"]}
    simulation = lead.project.simulations.create(member=lead, name=HOSTILE, options=options)
    job = {"state": Job.State.FAILED, "title": HOSTILE, "message": HOSTILE, "finished_at": timezone.now()}
    lead.project.jobs.create(kind="simulate", arguments={"simulation": simulation.pk}, key=str(simulation.pk), **job)
    return simulation.pk


def catch_up(project):
    """Have the workers learn from every vote so far."""
    for kind in ("rank", "inspect"):
        jobs.enqueue(kind, project)
    work(may_fail=True)
    assert not list(Job.objects.filter(state=Job.State.FAILED).exclude(title=HOSTILE).values_list("kind", "message"))


def _team(users, **settings):
    texts = dict.fromkeys(["name", "question", "inclusion_criteria", "exclusion_criteria"], HOSTILE)
    lead = project_setup.create(users["lead"], seed=1, **texts, **settings)
    create = lead.project.members.create
    return {"lead": lead} | {name: create(user=users[name], name=users[name].name, **CAST[name]) for name in CAST}


def _record(name):
    number = CITATIONS.index(name)
    plain = factories.record(number, relevant=number < 6)
    abstract = "" if name == "no_abstract" else f"{HOSTILE} {ABSTRACT if number < 6 else ''} {plain.abstract}"
    lists = {field: [HOSTILE] for field in ("authors", "mesh", "keywords", "publication_types")}
    return replace(plain, title=f"{HOSTILE} {name}", abstract=abstract, journal=HOSTILE, original=HOSTILE, **lists)


def _screen(members, ids):
    lead = members["lead"]
    pair = (members["reviewer"], members["colleague"])

    def judge(name, *decisions, stage="abstract"):
        for member, decision in zip(pair, decisions, strict=True):
            vote(member, ids[name], decision, stage, reason_id=ids["reason"], seconds=10)

    for name in CITATIONS[:6]:
        judge(name, "include", "include")
    judge("excluded", "exclude", "exclude")
    catch_up(lead.project)
    for name in ("conflict", "resolved"):
        judge(name, "include", "exclude")
    bulk_actions.start(lead, pool.records(lead.project).filter(pk=ids["resolved"]), "exclude")
    judge("citation", "include", "include", stage="fulltext")
    judge("excluded_report", "exclude", "exclude", stage="fulltext")
    judge("fulltext_conflict", "include", "exclude", stage="fulltext")
    known_studies.mark(lead, [ids["known"]])
    pool.records(lead.project).filter(pk=ids["further_report"]).update(report_of=ids["citation"])
    for member in (*pair, lead, members["adjudicator"]):
        for name in ("citation", "conflict"):
            notes.add_note(member, ids[name], HOSTILE)
            notes.add_tag(member, ids[name], HOSTILE)


def _imports(lead, rows):
    project = lead.project
    merging.merge(lead, rows["duplicate"].pk, rows["main_copy"].pk)
    project.duplicate_pairs.create(first=rows["apart"], second=rows["other_apart"], verdict="different")
    search = project.searches.create(query=HOSTILE, created_by=lead)
    common = {"created_by": lead, "name": HOSTILE, "query": HOSTILE, "error": HOSTILE}
    Source.objects.filter(project=project).update(**common, rejections=[{"line": 1, "reason": HOSTILE}])
    file = ContentFile(b"".join(formats.write([_record("unread")], "csv")))
    stored = default_storage.save(project.folder("imports", "failed.csv"), file)
    return {
        "pair": project.duplicate_pairs.create(first=rows["doubtful"], second=rows["similar"], reason=HOSTILE).pk,
        "source": rows["citation"].source_id,
        "failed_import": project.sources.create(status="failed", file=stored, **common).pk,
        "undone_import": project.sources.create(status="undone", **common).pk,
        "draft": sources.upload(lead, file, f"{HOSTILE}.csv").pk,
        "search": search.pk,
    }


def _files(member, ids):
    path = default_storage.save(member.project.folder("fulltext", "loose.pdf"), pdf())
    loose = member.project.uploads.create(
        member=member, name=HOSTILE, file=path, problem=HOSTILE, candidates=[ids["no_pdf"]]
    )
    return {"upload": loose.pk, "document": documents.attach(member, ids["citation"], pdf(f"{HOSTILE}.pdf")).pk}


def _lookups(member, rows):
    """Every citation cites every other, so the check of links lists whatever it may."""
    works = list(range(1, len(rows) + 1))
    links = {"references": works, "free_copies": [[f"https://journal.example/{HOSTILE}", ""]]}
    for number, row in zip(works, rows.values(), strict=True):
        Lookup.objects.create(citation=row, doi=row.reference.doi, pmid=row.reference.pmid, work=number, **links)
    PdfAttempt.objects.create(citation=rows["no_pdf"], problem=HOSTILE)
    paper_requests.mark(member, [rows["further_report"].pk], requested=True)


def _stops(users):
    teams = [_team(users) for _ in range(2)]
    leads = [members["lead"] for members in teams]
    for lead in leads:
        for row, decision in zip(factories.citations(lead.project, 4), ("include", "exclude"), strict=False):
            vote(lead, row, decision)
        refreshing.request_estimate(lead)
    catch_up(leads[0].project)
    stop = stop_control.stop(leads[1], HOSTILE)
    return {
        "stoppable_project": leads[0].project_id,
        "a_screener": teams[0]["reviewer"].pk,
        "another": teams[0]["colleague"].pk,
        "stopped_project": leads[1].project_id,
        "stop": stop.pk,
    }
