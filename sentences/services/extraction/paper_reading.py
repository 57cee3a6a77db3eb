"""A worker has the language model read a study's PDFs, a piece at a time, and stores what passes the checks."""

from functools import partial

from screening import chat
from screening.errors import UserError
from screening.models import Document, Job
from screening.rules.model_prompt import digest_of
from screening.rules.wording import counted
from screening.services.core import jobs, locking
from screening.services.language_model import asking
from screening.services.language_model import server as site_server
from sentences.models import PaperReading, Sheet, StudyForm
from sentences.queries.extraction import model_suggestions
from sentences.rules.model_suggestions import checking, pieces, prompt
from sentences.rules.model_suggestions.pieces import Piece
from sentences.rules.model_suggestions.suggestion import Suggestion
from sentences.services import papers
from sentences.services.extraction import paper_consent

SECONDS = 600  # for one request. A piece and its reply are several times as long as an abstract and its reply
MOST_FAILURES = 3  # beyond which the model is at fault, and not a piece
MOST_WAITS = 50  # so that a server that is always busy does not keep the job for ever
_COPIED = ("digest", "model", "host", "prompt_version", "pages", "suggestions", "dropped", "at")


def read(job: Job) -> None:
    """One PDF or piece that fails does not hold up the others. The job then ends by saying what was left."""
    sheet = Sheet.objects.select_related("form__project").filter(pk=job.arguments["sheet"]).first()
    if sheet is None:
        return
    form = sheet.form
    turn = jobs.Turn(job)
    documents = model_suggestions.documents(sheet)
    texts, problems = _texts(job, documents)
    chosen = pieces.best(pieces.cut(texts), prompt.instructions(form.definition))

    readings: list[PaperReading] = []
    unanswered: list[str] = []
    for place, piece in enumerate(chosen):
        jobs.report(job, place / len(chosen), f"Part {place + 1} of {len(chosen)}")
        request = _Request(form, documents[piece.paper], len(texts[piece.paper]), piece, _arms_found(readings))
        reading = request.stored()
        if reading is None:
            # Not after a failure, which is not stored: each turn would start with it, and the job might never end.
            if readings and not unanswered:
                turn.give_way_if_over()
            try:
                reading = request.send(job)
            except (chat.BadAnswer, chat.Failed) as error:
                unanswered.append(str(error))
                if len(unanswered) == MOST_FAILURES:
                    break
                continue
        readings.append(reading)

    if unanswered:
        problems.append(f"Only {len(readings)} of {counted(len(chosen), 'part')} could be read. {unanswered[0]}")
    else:
        with jobs.transaction_if_owned(job):  # these replace what another model, or an older form, was told
            earlier = form.readings.filter(document__in={each.document_id for each in readings})
            earlier.exclude(pk__in=[each.pk for each in readings]).update(document=None)
    if problems:
        raise UserError(" ".join(problems))


def _texts(job: Job, documents: list[Document]) -> tuple[list[list[str]], list[str]]:
    """Each PDF's pages, and what is wrong with those that have no text."""
    texts = []
    problems = []
    for document in documents:
        jobs.report(job, job.progress, f"Opening {document.name}")
        try:
            pages = papers.text_by_page(document)
        except UserError as error:
            pages = []
            problems.append(str(error))
        else:
            if not any(pages):
                problems.append(f"{document.name} has no text to read. It may be a scan.")
        texts.append(pages)
    return texts, problems


def _arms_found(readings: list[PaperReading]) -> list[str]:
    return checking.arm_names([Suggestion.model_validate(each) for read in readings for each in read.suggestions])


class _Request:
    """For one piece of one PDF."""

    def __init__(self, form: StudyForm, document: Document, page_count: int, piece: Piece, arms: list[str]) -> None:
        self.form = form
        self.document = document
        self.page_count = page_count
        self.piece = piece
        self.arms = arms
        self.server = paper_consent.require_server(form.project)  # for each piece, as it may have lapsed
        self.instructions = prompt.instructions(form.definition)
        self.message = prompt.message(piece, arms)
        self.digest = digest_of([self.server.model, self.instructions, self.message])

    def stored(self) -> PaperReading | None:
        """The reply to this very request, even if it was made for another copy of the PDF."""
        same = self.form.readings.filter(digest=self.digest)
        reading = same.filter(document=self.document).first()
        if reading:
            return reading
        of_another_copy = same.values(*_COPIED).first()
        return self._store(PaperReading(**of_another_copy)) if of_another_copy else None

    def send(self, job: Job) -> PaperReading:
        checked = checking.check(self.form.definition, self.piece, self.arms, self._reply(job).answer)
        reading = PaperReading(
            digest=self.digest,
            model=self.server.model,
            host=site_server.host(self.server.address),
            prompt_version=prompt.VERSION,
            pages=sorted({excerpt.page for excerpt in self.piece.excerpts}),
            suggestions=[each.model_dump() for each in checked.suggestions],
            dropped=checked.dropped,
        )
        return self._store(reading)

    def _reply(self, job: Job) -> chat.Reply:
        """A server that says when to come back is waited for. Any other failure is for the person who asked to see."""
        asking.wait_if_paused(job)
        schema = prompt.schema(self.form.definition)
        ask = partial(chat.ask_async, self.server, self.instructions, self.message, schema, seconds=SECONDS)
        [[(_, outcome)]] = asking.several(job, iter([(self.piece, ask)]), at_a_time=1)
        if isinstance(outcome, chat.Reply):
            return outcome
        wait = outcome.wait if isinstance(outcome, chat.Unavailable) else 0
        if wait and not jobs.is_once_too_often(job, "waits", MOST_WAITS):
            asking.pause(wait, str(outcome))
            asking.wait_if_paused(job)
        raise outcome

    def _store(self, reading: PaperReading) -> PaperReading:
        """Even if the PDF has just been removed: the reply has been paid for."""
        with locking.locked(self.form.project):
            reading.form = self.form
            reading.document = Document.objects.filter(pk=self.document.pk).first()
            reading.page_count = self.page_count
            reading.save()
        return reading
