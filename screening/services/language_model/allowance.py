"""The admin's limit on the site's requests to the language model in each calendar month, which caps its bill."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple, NoReturn

from django.db.models import F
from django.utils import dateformat, timezone

from screening.models import Job, MonthlyUse
from screening.services.core import jobs, site_settings

USUAL_LIMIT = 20_000
HIGHEST_LIMIT = 100_000_000
_LIMIT = "language_model_monthly_limit"
_PAUSED = "Paused: the site has reached its limit"  # how the message of a waiting job begins
_LONGEST_WAIT = 3600  # seconds, in case the limit was raised just as a job began to wait


class Allowance(NamedTuple):
    used: int
    limit: int
    renews_on: date

    @property
    def left(self) -> int:
        return max(self.limit - self.used, 0)


def current() -> Allowance:
    month = _this_month()
    used = MonthlyUse.objects.filter(month=month).values_list("requests", flat=True).first() or 0
    next_month = (month + timedelta(days=31)).replace(day=1)
    return Allowance(used, _limit(), next_month)


def set_limit(limit: int) -> None:
    """Jobs that wait for more requests try again at once."""
    site_settings.write(_LIMIT, str(limit))
    Job.objects.filter(state=Job.State.QUEUED, message__startswith=_PAUSED).update(due_at=timezone.now())


def take() -> bool:
    """Count a request that is about to be sent, unless none is left."""
    month = _this_month()
    MonthlyUse.objects.get_or_create(month=month)
    # One statement checks and counts, so two workers cannot both take the last request.
    return bool(MonthlyUse.objects.filter(month=month, requests__lt=_limit()).update(requests=F("requests") + 1))


def give_back() -> None:
    """Take a request off the count, because the server never began on it."""
    MonthlyUse.objects.filter(month=_this_month(), requests__gt=0).update(requests=F("requests") - 1)


def wait_for_more(job: Job) -> NoReturn:
    allowance = current()
    message = (
        f"{_PAUSED} of {allowance.limit:,} requests a month. This will go on by itself on "
        f"{dateformat.format(allowance.renews_on, 'j F')}, or sooner if an admin raises the limit."
    )
    renewal = timezone.make_aware(datetime.combine(allowance.renews_on, time.min))
    jobs.postpone(job, min((renewal - timezone.now()).total_seconds(), _LONGEST_WAIT), message)


def _limit() -> int:
    return int(site_settings.read(_LIMIT) or USUAL_LIMIT)


def _this_month() -> date:
    return timezone.localdate().replace(day=1)
