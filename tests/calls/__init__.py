"""A well-formed call of every route, with further ones for each tab, filter and format. The ids are `world`'s."""

from tests.calls import (
    accounts,
    api,
    bias,
    evidence,
    extraction,
    fulltext,
    imports,
    language_model,
    leading,
    living,
    reports,
    site,
    votes,
)

CALLS = [
    *accounts.CALLS,
    *site.CALLS,
    *leading.CALLS,
    *imports.CALLS,
    *votes.CALLS,
    *fulltext.CALLS,
    *reports.CALLS,
    *evidence.CALLS,
    *living.CALLS,
    *extraction.CALLS,
    *bias.CALLS,
    *api.CALLS,
    *language_model.CALLS,
]
# The first call of each method and route.
FIRST = {call.key: call for call in reversed(CALLS)}
