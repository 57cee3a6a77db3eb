"""What the language model has yet to read, in what order, and at what cost."""

from typing import NamedTuple

from django.db.models import Avg, Count, Exists, OuterRef, QuerySet, Sum
from django.db.models.functions import Least, Length
from more_itertools import interleave_longest, unique_everseen

from screening.models import Briefing, Citation, FailedReading, ModelAnswer, Project, Ranking, Reference
from screening.queries import pool, remembered
from screening.queries.language_model import answers
from screening.rules.consensus import State
from screening.rules.model_prompt import LONGEST_ABSTRACT

# The stored names of the jobs
READING = "read_with_language_model"
TRIAL = "try_language_model"

MOST_ATTEMPTS = 3  # on one citation, before it is skipped
_SAMPLE = 200  # citations or answers, from which tokens are estimated


class Cost(NamedTuple):
    requests: int
    input_tokens: int
    output_tokens: int


def waiting(project: Project, briefing: Briefing | None) -> QuerySet[Citation]:
    """The citations that have no answer and are not skipped."""
    citations = pool.citations(project)
    if briefing is None:
        return citations
    answered = briefing.answers.filter(text_is_current=True, citation=OuterRef("pk"))
    given_up = briefing.failures.filter(attempts__gte=MOST_ATTEMPTS, citation=OuterRef("pk"))
    return citations.filter(~Exists(answered), ~Exists(given_up))


def count_waiting(project: Project, briefing: Briefing | None) -> int:
    """The size of `waiting`, from counts that are quicker to get."""
    answered = answers.under(project, briefing).filter(citation=OuterRef("citation"))
    given_up = skipped(project, briefing).exclude(Exists(answered))
    return pool.size(project) - count_answered(project, briefing) - given_up.count()


@remembered.until_the_text_changes
def count_answered(project: Project, briefing: Briefing | None) -> int:
    return answers.under(project, briefing).count()


def skipped(project: Project, briefing: Briefing | None) -> QuerySet[FailedReading]:
    if briefing is None:
        return FailedReading.objects.none()
    return briefing.failures.filter(attempts__gte=MOST_ATTEMPTS, citation__in=pool.citations(project))


def next_up(project: Project, briefing: Briefing, most: int) -> list[int]:
    """The ids to read next.

    The head of the queue takes turns with citations that have votes, on which the model is measured. Those come in
    random order, so that what it has read is a fair sample. Citations on which it has failed come last.
    """
    left = waiting(project, briefing).order_by("shuffle").values_list("id", flat=True)
    untried = left.exclude(pk__in=briefing.failures.values("citation"))
    head = Ranking.objects.filter(project=project).values_list("head", flat=True).first() or []
    untried_in_head = set(untried.filter(pk__in=head))
    queued = [pk for pk in head if pk in untried_in_head]
    voted_on = untried.exclude(abstract_state=State.UNREAD)[:most]
    unread = untried.filter(abstract_state=State.UNREAD)[:most]
    ids = list(unique_everseen([*interleave_longest(queued, voted_on), *unread]))
    return ids[:most] or list(left[:most])


def cost_to_come(project: Project, briefing: Briefing | None) -> Cost:
    """An estimate: from the server's own counts once there are some, and until then from the length of the text."""
    left = waiting(project, briefing)
    requests = count_waiting(project, briefing)
    if not requests:
        return Cost(0, 0, 0)
    counted = ModelAnswer.objects.filter(briefing=briefing, input_tokens__gt=0)[:_SAMPLE]
    mean = counted.aggregate(input=Avg("input_tokens"), output=Avg("output_tokens"))
    if mean["input"]:
        return Cost(requests, round(requests * mean["input"]), round(requests * mean["output"]))
    at_random = left.order_by("-abstract_state", "-shuffle")  # the unread first, as an index has them
    sample = Reference.objects.filter(citation__in=list(at_random.values_list("id", flat=True)[:_SAMPLE]))
    length = sample.aggregate(mean=Avg(Length("title") + Least(Length("abstract"), LONGEST_ABSTRACT), default=0))
    prompt = answers.prompt_of(project)
    return Cost(
        requests, prompt.input_tokens(requests, round(requests * length["mean"])), prompt.output_tokens(requests)
    )


@remembered.until_the_text_changes
def cost_so_far(project: Project) -> Cost:
    """Of the stored answers, under any criteria, for which the server gave a count."""
    paid = ModelAnswer.objects.filter(briefing__project=project, input_tokens__gt=0)
    totals = paid.aggregate(
        requests=Count("*"), input=Sum("input_tokens", default=0), output=Sum("output_tokens", default=0)
    )
    return Cost(totals["requests"], totals["input"], totals["output"])
