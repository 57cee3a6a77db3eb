"""Overall recall in words. It counts the relevant citations that screeners excluded, as well as those left unread."""

from screening.learning.votes import SecondVotes, TeamAssessment
from screening.rules.wording import at_least


def is_measured(team: TeamAssessment | None) -> bool:
    return team is not None and team.overall_recall is not None and team.overall_recall_lower is not None


def figures(team: TeamAssessment) -> str:
    assert team.overall_recall is not None
    assert team.overall_recall_lower is not None
    return f"estimated at {at_least(team.overall_recall)}, with a lower bound of {at_least(team.overall_recall_lower)}"


def coverage(way: SecondVotes, team: TeamAssessment | None) -> str:
    if is_measured(team):
        return "Overall recall counts the relevant citations that reviewers excluded, as well as those left unread."
    if way == SecondVotes.NONE:
        return (
            "The share found covers only what one reviewer would keep. Without second votes, Siftwell cannot tell "
            "how many relevant citations were excluded by mistake, so there is no overall recall."
        )
    return (
        "The share found allows only for relevant citations that are still unread. Overall recall also allows for "
        "those excluded by mistake, and needs more blind second votes before it can be worked out."
    )
