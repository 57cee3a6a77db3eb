"""A language model's say in the reading order, in plain words."""

from screening.learning.settings import DEFAULT_STRATEGY, Assessment

_SMALL_SAY = 0.25
_LEADS = 0.6


def in_words(strategy: str, assessment: Assessment | None) -> str:
    """`assessment` is the member's own, since the weight moves with every vote, hidden ones too."""
    if strategy != DEFAULT_STRATEGY:
        return "The reading order that this project has chosen does not use it."
    if assessment is None or "language_weight" not in assessment.diagnostics:
        return (
            "Its effect on the reading order will show here, once it has read some citations and your team has voted."
        )
    weight = assessment.diagnostics["language_weight"]
    if not weight:
        return "It has no say in the reading order: so far its answers do not help to predict the team's votes."
    earned = f"Its weight, which follows the team's votes, is {weight:.2f} out of 1."
    if not assessment.diagnostics["follows_advice"]:
        return (
            "Includes have thinned out, so Siftwell's own ranking now sets the order alone. That way, the model "
            f"cannot hold back a citation that it would exclude. {earned}"
        )
    if weight < _SMALL_SAY:
        return f"It has a small say in the reading order. {earned}"
    if weight < _LEADS:
        return f"It shares the reading order with Siftwell's own ranking. {earned}"
    return f"It leads the reading order. {earned}"
