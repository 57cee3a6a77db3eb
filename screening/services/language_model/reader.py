"""One turn of reading: send citations to the language model, and store what comes back."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from django.utils import timezone

from screening import chat
from screening.chat import BadAnswer, ChatError, Failed, Refused, Reply, Server, Unavailable
from screening.models import Briefing, FailedReading, Job, ModelAnswer
from screening.queries.language_model import backlog
from screening.queries.language_model.answers import prompt_of
from screening.rules.model_prompt import Text, UnusableAnswer
from screening.services.core import jobs, locking
from screening.services.language_model import answers, asking
from screening.services.language_model import server as site_server

MOST_FAILURES_IN_A_ROW = 10  # on different citations. Then the fault is taken to be the model's, and not theirs.
_FIRST_PAUSE = 5  # seconds, doubled each time that the server is still unavailable
_LONGEST_OWN_PAUSE = 600


class Reader:
    """The job's arguments count faults in a row, since those can span several turns."""

    def __init__(self, job: Job, server: Server, briefing: Briefing) -> None:
        self.job = job
        self.server = server
        self.briefing = briefing
        self.prompt = prompt_of(briefing)
        self.stored = 0  # answers
        self._failures_in_a_row = job.arguments.get("failures_in_a_row", 0)
        self._pauses_in_a_row = job.arguments.get("pauses_in_a_row", 0)
        self._refusal: Refused | None = None
        self._outage: Unavailable | None = None

    def read(
        self, citation_ids: Sequence[int], may_go_on: Callable[[], bool], show_progress: Callable[[], None]
    ) -> None:
        """Raises `Refused` if there is no point in going on, and postpones the job if the server is unavailable."""
        show_progress()
        requests = self._requests(citation_ids, may_go_on)
        for outcomes in asking.several(self.job, requests, site_server.parallel_requests()):
            for (citation_id, text), outcome in outcomes:
                self._take(citation_id, text, outcome)
            show_progress()
        self._end()

    def _requests(
        self, citation_ids: Sequence[int], may_go_on: Callable[[], bool]
    ) -> Iterator[tuple[tuple[int, Text], asking.Ask]]:
        sent = set()
        turn = jobs.Turn(self.job)
        for citation_id in citation_ids:
            if self._refusal or self._outage or not may_go_on():
                return
            text = answers.texts_of([citation_id]).get(citation_id)
            if text is None:
                continue
            earlier = self.briefing.answers.filter(text_digest=text.digest).first()
            if earlier:
                self._store(answers.copy_to(citation_id, earlier))
            elif not any(text):
                self._note_failure(citation_id, "There is no title or abstract to read.")
            elif text.digest not in sent:  # otherwise it takes its twin's answer in the next turn
                sent.add(text.digest)
                ask = partial(chat.ask_async, self.server, self.prompt.instructions, text.message, self.prompt.schema)
                yield (citation_id, text), ask
            if turn.is_over:
                return

    def _take(self, citation_id: int, text: Text, outcome: Reply | ChatError) -> None:
        if isinstance(outcome, Reply):
            self._take_reply(citation_id, text, outcome)
        if isinstance(outcome, Refused):
            self._refusal = outcome
        if isinstance(outcome, Unavailable) and (self._outage is None or outcome.wait > self._outage.wait):
            self._outage = outcome
        if isinstance(outcome, BadAnswer | Failed):
            self._count_failure(citation_id, str(outcome))

    def _take_reply(self, citation_id: int, text: Text, reply: Reply) -> None:
        self._pauses_in_a_row = 0
        try:
            reading = self.prompt.read(reply.answer, text)
        except UnusableAnswer as error:
            self._count_failure(citation_id, str(error))
            return
        self._failures_in_a_row = 0
        answer = ModelAnswer(
            briefing=self.briefing,
            citation_id=citation_id,
            text_digest=text.digest,
            score=reading.score,
            verdicts=reading.verdicts,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
        )
        self._store(answer)

    def _store(self, answer: ModelAnswer) -> None:
        """Even if the job has just been cancelled, since the answer is paid for."""
        with locking.locked(self.briefing.project):
            ModelAnswer.objects.bulk_create([answer], ignore_conflicts=True)
            answers.follow_text({answer.citation_id: []})  # someone may have corrected it while the model read
        self.stored += 1

    def _count_failure(self, citation_id: int, problem: str) -> None:
        if self._note_failure(citation_id, problem).attempts == 1:
            self._failures_in_a_row += 1
        if self._failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            self._refusal = Refused(f"{MOST_FAILURES_IN_A_ROW} citations in a row got no usable answer. {problem}")

    def _note_failure(self, citation_id: int, problem: str) -> FailedReading:
        with locking.locked(self.briefing.project):
            failure, _ = self.briefing.failures.get_or_create(citation_id=citation_id)
            failure.attempts = min(failure.attempts + 1, backlog.MOST_ATTEMPTS)
            failure.problem = problem
            failure.at = timezone.now()
            failure.save()
        return failure

    def _end(self) -> None:
        if self._outage:
            own_pause = min(_FIRST_PAUSE * 2**self._pauses_in_a_row, _LONGEST_OWN_PAUSE)
            asking.pause(self._outage.wait or own_pause, str(self._outage))
            if own_pause < _LONGEST_OWN_PAUSE:
                self._pauses_in_a_row += 1
        if self._refusal:  # so that trying again starts afresh
            self._failures_in_a_row = 0
        jobs.remember(self.job, failures_in_a_row=self._failures_in_a_row, pauses_in_a_row=self._pauses_in_a_row)
        if self._refusal:
            raise self._refusal
        asking.wait_if_paused(self.job)
