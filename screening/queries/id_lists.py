"""Lists of ids in queries."""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.models import (
    BinaryField,
    Case,
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.expressions import RawSQL
from django.db.models.lookups import GreaterThan

_MOST_LISTED = 5000
_MOST_BITS_EACH = 200  # past this, a list is the shorter way to send them


class Few(Subquery):
    """For an `__in` lookup, ids that are far fewer than a project's citations.

    PostgreSQL then looks each one up. Left to itself, it may read the whole project to find them.
    """

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        query, parameters = self.as_sql(compiler, connection)
        return f"(SELECT unnest(ARRAY{query}))", parameters


def listed(ids: Collection[int]) -> RawSQL:
    """For an `__in` lookup. Given a plain list, Django prepares each id by itself, which outweighs a quick query."""
    # SQL has no empty list, and no row has the id 0.
    return RawSQL(",".join([f"{pk:d}" for pk in ids]) or "0", [])


def found_in(rows: QuerySet[Any], ids: Collection[int]) -> set[int]:
    """Those of the ids that `rows` has."""
    if connection.vendor == "postgresql":
        return set(rows.filter(pk__in=listed(ids)).values_list("pk", flat=True))
    # Asked that way, SQLite reads a whole project to find 100. PostgreSQL can do the same when asked this way.
    wanted = rows.model._base_manager.filter(pk__in=listed(ids))
    return set(wanted.filter(Exists(rows.filter(pk=OuterRef("pk")))).values_list("pk", flat=True))


def among(ids: Collection[int]) -> Q:
    """On PostgreSQL, the rows with these ids. Many are sent as a bitmap: planning for a list weighs each of its ids."""
    first, last = min(ids, default=0), max(ids, default=0)
    if len(ids) <= _MOST_LISTED or last - first > _MOST_BITS_EACH * len(ids):
        return Q(pk__in=listed(ids))
    bitmap = bytearray((last - first) // 8 + 1)
    for pk in ids:
        bitmap[(pk - first) >> 3] |= 1 << ((pk - first) & 7)
    bit = Func(Value(bytes(bitmap), BinaryField()), F("pk") - first, function="get_bit", output_field=IntegerField())
    return Q(GreaterThan(Case(When(pk__range=(first, last), then=bit), default=0), 0))
