"""The overview's charts."""

from collections.abc import Sequence

from screening.charts import Axis, Chart, Series, level
from screening.learning.settings import RULES_THAT_CREDIT_RANKING, Assessment, StopSettings
from screening.rules.consensus import State
from screening.rules.progress import Progress
from screening.rules.wording import counted, exact_percent

READ = "Citations read"


def includes_found(curve: Sequence[tuple[int, int]], progress: Progress, *, is_blind: bool) -> Chart:
    """`curve` leaves out citations with hidden votes or, where second votes are targeted, the includes among them."""
    points = list(curve)
    assessment = progress.assessment
    hidden = progress.read - points[-1][0]
    notes = ["The sooner the line flattens, the more reading you save. A maybe or a conflict counts until settled."]
    if hidden > 0:
        notes.append(f"It leaves out the {counted(hidden, 'citation')} with hidden votes.")
    elif is_blind and progress.targeted and progress.abstracts[State.PARTIAL]:
        notes.append("A colleague's include shows here only after its second vote.")
    series = [Series("Includes found", points, "include", filled=True)]
    reach = progress.size if 5 * progress.read >= progress.size else 2 * progress.read  # keep an early curve legible
    marks = []

    if assessment and assessment.includes_unread is not None:
        xs = sorted({*(x for x, _ in points), reach})
        total = assessment.found + assessment.includes_unread
        most = assessment.found + assessment.includes_unread_upper
        series.append(
            Series("Expected in random order", [(x, total * x / progress.size) for x in xs], "muted", "dashed")
        )
        if progress.unread:
            series.append(level("Estimated total", total, xs, "accent", "dashdot"))
        if total < most <= 2 * total:
            series.append(level("Upper bound", most, xs, "accent", "dotted"))
        elif total < most:
            notes.append(f"The upper bound on the total, {most:,}, is still off the chart.")
        if progress.stopped:
            marks.append(("Stopped", assessment.read))
        elif progress.to_read and progress.read + progress.to_read <= reach:
            marks.append(("Likely stop", progress.read + progress.to_read))
    return Chart(
        "includes-found", "Includes found", Axis(READ, top=reach), Axis("Includes"), series, " ".join(notes), marks
    )


def recall(history: Sequence[Assessment], settings: StopSettings) -> Chart:
    estimates = [(each.read, each.recall) for each in history if each.recall is not None]
    series = [
        Series("Estimate", estimates, "accent", "dotted"),
        Series("Lower bound", [(each.read, each.recall_lower) for each in history], "accent", filled=True),
    ]
    if settings.rule != "half-pool":  # which has no target
        series.append(level("Target", settings.recall_target, [each.read for each in history]))
    if settings.rule in RULES_THAT_CREDIT_RANKING:
        basis = "The lower bound is the least that the stopping rule expected."
    else:
        basis = f"The lower bound has {exact_percent(settings.confidence)} confidence."
    note = f"Of all relevant citations, as estimated at the time. {basis}"
    return Chart("recall", "Share found (yield)", Axis(READ), Axis("Share found", percent=True, top=1), series, note)


def toward_the_rule(history: Sequence[Assessment], settings: StopSettings) -> Chart:
    measure = "Progress"
    needed = 1.0
    points = [(each.read, each.progress) for each in history]
    if settings.rule == "half-pool":
        note = "The share of the reading that the half-pool rule asks for."
    elif settings.rule in RULES_THAT_CREDIT_RANKING:
        note = "How much of the forecast reading was done at the time. A late include sets it back."
    else:
        measure = "Confidence"
        needed = settings.confidence
        points = [(each.read, 1 - each.p_value) for each in history]
        note = "Confidence that the target is reached. It stays low until includes thin out, then climbs."
    series = [Series(f"{measure} so far", points, filled=True), level("Needed to stop", needed, [x for x, _ in points])]
    return Chart("stopping", "Progress toward the stop", Axis(READ), Axis(measure, percent=True, top=1), series, note)
