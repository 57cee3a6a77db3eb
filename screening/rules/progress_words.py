"""A review's progress in a reviewer's words."""

from screening.learning.settings import RULES_THAT_CREDIT_RANKING, StopSettings
from screening.learning.votes import SecondVotes
from screening.rules import overall_recall
from screening.rules.consensus import State
from screening.rules.progress import Progress
from screening.rules.wording import at_least, counted, exact_percent, roughly

SMALL_POOL = 300
LITTLE_SAVED = 0.1


def sentence(progress: Progress) -> str:
    """Where screening stands, with the bound on recall once it can stop."""
    return _in_words(progress, with_bound=True)


def headline(progress: Progress) -> str:
    """The same, without the bound."""
    return _in_words(progress, with_bound=False)


def _in_words(progress: Progress, *, with_bound: bool) -> str:
    evidence = f": {bound(progress)}" if with_bound and progress.assessment else ""
    size = counted(progress.size, "citation")
    so_far = f"{progress.read:,} of {size}"
    match progress.phase:
        case "empty":
            return "There is nothing to screen yet."
        case "ready":
            return f"{size} to screen, and none read yet."
        case "all_read":
            return _when_all_read(progress)
        case "stopped" if progress.assessment:
            early = "" if progress.rule_met else ", before the rule was met"
            return f"Screening stopped after {progress.assessment.read:,} of {size}{early}{evidence}."
        case "stopped":
            return f"Screening has stopped, with {so_far} read."
        case "met" if not progress.current:
            return f"You have read {so_far}, and the stopping rule was met when last checked."
        case "met" if progress.settings.rule == "half-pool":
            after_that = " Settle the open work before you stop." if progress.obstacles else ""
            return f"The half-pool rule is met after {so_far}{evidence}.{after_that}"
        case "met" if progress.obstacles:
            return f"You have read enough, {so_far}, and can stop once the open work is settled."
        case "met" if progress.should_pause and progress.hidden:
            return f"You have read enough, {so_far}. Pause for the last second votes, and then you can stop."
        case "met" if with_bound:
            return f"You can stop: after {so_far}, {bound(progress)}."
        case "met":
            return f"You have read enough, {so_far}, and can stop."
    if progress.only_second_votes_left:
        return _when_only_second_votes_are_left(progress, so_far)
    if progress.update:
        left = counted(progress.update, "citation")
        return f"The search update has {left} left to read. After that, Siftwell checks whether you can stop again."
    if progress.assessment is None:
        return f"The team has read {so_far}."
    if progress.to_read is None:
        return f"You have read {so_far}. It is too early to say when you can stop."
    if not progress.targeted and progress.hidden >= progress.assessment.forecast:
        return f"You have read {so_far}. Their second votes will show whether that is enough to stop."
    return f"You have read {so_far} and cannot stop yet: about {roughly(progress.to_read):,} more to go."


def _when_only_second_votes_are_left(progress: Progress, so_far: str) -> str:
    first_votes = f"You have read enough, {so_far}." if progress.unread else "Every citation has a first vote."
    if not progress.second_votes_left:
        return f"{first_votes} Some may still need a second vote."
    return f"{first_votes} About {counted(roughly(progress.second_votes_left), 'second vote')} to go."


def _when_all_read(progress: Progress) -> str:
    waiting = progress.abstracts[State.PARTIAL]
    if waiting:
        return f"Every citation has a first vote. Another is still needed on {waiting:,} of the {progress.size:,}."
    if progress.undecided:
        return f"Every citation has its votes. A decision is still needed on {counted(progress.undecided, 'citation')}."
    return f"Every citation has been read ({progress.size:,} in all), so you need no statistical stop."


def fulltext_sentence(progress: Progress) -> str:
    """Empty until the first full text is assessed, or nothing else is left to do."""
    sought = progress.sought
    included = progress.fulltexts[State.INCLUDED]
    any_assessed = sought > progress.fulltexts[State.UNREAD]
    abstracts_done = progress.phase in ("stopped", "all_read") and not progress.undecided
    if not sought or not (any_assessed or abstracts_done):
        return ""
    if not any_assessed:
        return f"Next, assess {counted(sought, 'full text')}."
    verb = "is" if included == 1 else "are"
    so_far = f"At full text, {included:,} of {counted(sought, 'report')} {verb} included"
    return f"{so_far}, with {progress.fulltexts_open:,} still open." if progress.fulltexts_open else f"{so_far}."


def blind_spot(progress: Progress) -> str:
    """What a blind lead's estimate leaves out."""
    if not progress.hidden or progress.phase not in ("screening", "met"):
        return ""
    waiting = counted(progress.hidden, "citation")
    if progress.targeted:
        return (
            f"To keep you blind, the estimates count {waiting} with a hidden vote as excluded. "
            "Any that was kept gets a second vote, and counts from then."
        )
    return f"To keep you blind, the estimates leave out {waiting} with votes that are hidden from you."


def coverage(progress: Progress) -> str:
    """What the figures on recall count, and what they do not."""
    if progress.assessment is None or not progress.read:
        return ""
    if progress.update and progress.way != SecondVotes.NONE and not progress.has_overall_recall:
        return "Overall recall is worked out again once the search update has been read."
    counted_in = overall_recall.coverage(progress.way, progress.team)
    if progress.has_overall_recall and progress.abstracts[State.CONFLICT]:
        return f"{counted_in} Each open conflict counts as a reviewer's miss until it is settled."
    return counted_in


def caution(progress: Progress) -> str:
    """Why little reading will be saved, as soon as that shows."""
    if progress.phase not in ("ready", "screening") or progress.assessment is None or progress.update:
        return ""
    if progress.only_second_votes_left:
        return ""
    if progress.size < SMALL_POOL and (progress.saved or 0) < LITTLE_SAVED * progress.size:
        return "This review is small, so expect to read nearly all of it. Likely includes still come first."
    if progress.assessment.read < min(max(100, progress.size / 20), 500):
        return ""
    if not progress.assessment.found:
        return "Nothing has been included yet, so the ranking has little to learn from. Marking a known study helps."
    if progress.saved is None or progress.saved >= LITTLE_SAVED * progress.size:
        return ""
    if progress.settings.rule != "half-pool" and progress.assessment.found * (1 - progress.settings.recall_target) < 1:
        return (
            "Little reading may be saved. With so few includes, missing even one would put you below your target, "
            "and ruling that out means reading most of the citations."
        )
    return (
        "Little reading may be saved. So far the includes are hard to tell from the rest by their text. "
        "The forecast will shorten once you are finding fewer of them."
    )


def aim(settings: StopSettings) -> str:
    """What the rule promises. The half-pool rule goes by neither the recall target nor the confidence."""
    if settings.rule == "half-pool":
        return "Sets no recall target, so check the share found before you stop."
    recall = exact_percent(settings.recall_target)
    confidence = exact_percent(settings.confidence)
    if settings.rule in RULES_THAT_CREDIT_RANKING:
        return f"Set to find {recall} of the relevant citations."
    return f"Set to find {recall} of the relevant citations, with {confidence} confidence."


def bound(progress: Progress) -> str:
    assert progress.assessment
    if progress.team and progress.has_overall_recall:
        return f"overall recall is {overall_recall.figures(progress.team)}"
    which = "those that one reviewer would keep" if progress.way == SecondVotes.NONE else "the relevant ones"
    found = f"{lower_bound(progress.assessment.recall_lower)} of {which} are found"
    if progress.settings.rule in RULES_THAT_CREDIT_RANKING:
        return f"the rule expects that {found}"
    return f"{found}, with {exact_percent(progress.settings.confidence)} confidence"


def lower_bound(share: float) -> str:
    return "100%" if share >= 1 else f"at least {at_least(share)}"
