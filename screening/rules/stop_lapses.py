"""Why a stop no longer holds."""

from enum import StrEnum


class Lapse(StrEnum):
    """Each value is stored with the stop, and shown to the team as it is. Never reword one."""

    RULE_CHANGED = "the stopping rule was changed"
    SECOND_VOTES_NEEDED = "citations now need a second vote"
    REOPENED = "a settled decision was reopened"
    REVERSED = "a decision was reversed"
    FOUND_UNREAD = "a citation that it left unread may be relevant"
    IMPORTED = "citations were imported"
    IMPORT_UNDONE = "an import was undone"
    IMPORT_RESTORED = "an import was restored"  # only Siftwell 0.1.0 told this from an import
    MERGED = "duplicates were merged"
    UNMERGED = "a duplicate was unmerged"
