"""The house components. They are built in, so templates need no `{% load %}`."""

import re
from functools import cache
from typing import Any

from django import template
from django.template.defaulttags import querystring
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from screening.models import Member, Stage, Vote
from screening.models.citations import STATES
from screening.models.work import DECISIONS
from screening.queries import pool
from screening.rules import markup, protocol
from screening.rules.consensus import UNSETTLED
from screening.services.votes import notes

register = template.Library()
_LABELS = dict(STATES + DECISIONS)
_BADGES = {
    "include": ("include", "check"),
    "included": ("include", "check"),
    "maybe": ("maybe", "question"),
    "conflict": ("maybe", "split"),
    "exclude": ("exclude", "cross"),
    "excluded": ("exclude", "cross"),
}
_FORMAT_NAMES = {"docx": "Word", "xlsx": "Excel", "txt": "Text"}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag
@cache
def badge(value: str) -> SafeString:
    """A citation's state or a vote's decision."""
    colour, symbol = _BADGES.get(value, ("", ""))
    return format_html('<span class="badge {}">{}{}</span>', colour, symbol and icon(symbol), _LABELS[value])


@register.simple_tag(takes_context=True)
def link(context: Any, route: str, label: str, symbol: str = "", count: int = 0, exact: bool = False) -> SafeString:
    """A navigation or tab link, marked as current on its page and those under it. In a project, it stays there."""
    request = context["request"]
    href = reverse(route, args=[request.member.project_id] if hasattr(request, "member") else [])
    current = request.path == href if exact else request.path.startswith(href)
    return format_html(
        '<a href="{}" aria-current="{}">{}{}{}</a>',
        href,
        "page" if current else "false",
        symbol and icon(symbol),
        label,
        format_html(' <span class="count">{}</span>', f"{count:,}") if count else "",
    )


@register.simple_tag(takes_context=True)
def download(context: Any, extension: str, href: str = "", what: str = "") -> SafeString:
    """A button for this page, or the one at `href`, as a file. `what` tells a screen reader which of several it is."""
    return format_html(
        '<a class="button small" href="{}{}">{}{}{}</a>',
        href,
        querystring(context, format=extension, page=None),
        icon("download"),
        format_html('<span class="unseen">{} as </span>', what) if what else "",
        _FORMAT_NAMES.get(extension, extension.upper()),
    )


@register.simple_tag
def longest_note() -> int:
    return notes.LONGEST_NOTE


@register.simple_tag
def longest_tag() -> int:
    return notes.LONGEST_TAG


@register.simple_tag
def conflict_count(member: Member) -> int:
    return sum(pool.at_stage(member.project, stage, *UNSETTLED).count() for stage in Stage)


@register.simple_tag
def confirm_reopening(final: Vote | None, decision: str) -> str:
    """The attribute that makes a vote's button ask first, if that vote would reopen a final decision."""
    if not final or final.decision == decision:
        return ""
    question = f"{final.member} made the final decision to {final.decision} this. Vote against it, and reopen it?"
    return format_html('data-confirm="{}"', question)


@register.filter
def marked(text: str, terms: re.Pattern[str] | None = None) -> SafeString:
    """Text with the team's terms highlighted."""
    pieces = []
    for piece, side in markup.highlights(text, terms or None):
        pieces.append(format_html('<mark class="{}">{}</mark>', side, piece) if side else conditional_escape(piece))
    return SafeString("".join(pieces))


@register.simple_tag
def abstract(text: str, terms: re.Pattern[str] | None = None) -> SafeString:
    """An abstract in sections. Its `textContent` is the stored text, so that offsets into one fit the other."""
    parts = ((_heading(heading), marked(body, terms)) for heading, body in markup.sections(text))
    sections = format_html_join("", "<p>{}{}</p>", parts)
    return format_html('<div class="abstract" dir="auto">{}</div>', SafeString(sections.replace("\r", "&#13;")))


def _heading(text: str) -> str:
    name = text.rstrip(" .:-–—")
    return text and format_html('<b class="heading">{}<i>{}</i></b>', name, text[len(name) :])


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return f"{share:.{places}%}" if isinstance(share, float | int) else "–"


@register.filter
def query(parameters: dict[str, Any]) -> str:
    return urlencode(parameters, doseq=True)


@register.filter
def lines(text: str) -> list[str]:
    return protocol.criteria_in(text)
