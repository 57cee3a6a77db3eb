"""The headers that the tools write are known in any letter case, since people and spreadsheets change it."""

import re
from functools import lru_cache

# Each tool's module looks for these in lower case. The name of a reviewer or a tag after one keeps its own case.
_KNOWN = re.compile(
    r"vote: |asreview_tag_|asreview_.*|exported_notes.*"
    r"|(?:notes|tags|reasons|decision|decision_stage|(?:abstract|fulltext)_(?:decision|reason|votes)"
    r"|included|final_included|covidence #|\((?:internal|source)\) id|pubmed id|consensus|labels|resolution_labels)$",
    re.I,
)


def in_lower_case(extra: dict[str, str]) -> dict[str, str]:
    """Of two headers that differ only by case, the tool's is the one in lower case, or else the first."""
    renamed = _renamed(tuple(extra))
    if not renamed:
        return extra
    return {renamed.get(header, header): value for header, value in extra.items()}


@lru_cache(maxsize=100)
def _renamed(headers: tuple[str, ...]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for header in headers:
        if known := _KNOWN.match(header):
            lowered = known[0].lower() + header[known.end() :]
            if lowered not in headers and lowered not in renamed.values():
                renamed[header] = lowered
    return renamed
