"""OpenAlex (https://developers.openalex.org), the open index of papers and their references, without Django.

with OpenAlex(OPENALEX_URL, key) as openalex:
    works = openalex.look_up([Record(doi="10.5555/1"), Record(pmid="101")])
"""

from screening.openalex.client import BATCH, FIRST_PAGE, OPENALEX_URL, BudgetUsedUp, OpenAlex, OpenAlexError, ShortList
from screening.openalex.works import Work

__all__ = ["BATCH", "FIRST_PAGE", "OPENALEX_URL", "BudgetUsedUp", "OpenAlex", "OpenAlexError", "ShortList", "Work"]
