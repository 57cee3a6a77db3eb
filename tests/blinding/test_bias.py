"""Two histories of one project that differ only in a colleague's risk-of-bias judgements."""

import re

import pytest
import time_machine
from django.utils import timezone

from sentences.rules.bias.tools import QUADAS2
from sentences.services import bias_tools
from tests.bias.helpers import typed
from tests.calls.base import each, get
from tests.extraction.helpers import fill, include, settle
from tests.routes import Visitor, rolled_back

CALLS = [
    *get("bias_figures"),
    *get("bias_download", "format=csv", slug="robvis"),
    *get("bias_download", *each("format", ["svg", "png"]), slug="traffic-lights"),
    *get("bias_download", "format=svg", slug="summary"),
    *get("form_studies"),
    *get("study_record"),
    *get("consensus"),
    *get("sheet"),
    *get("audit"),
    *get("api:list_bias_assessments"),
    *get("api:get_bias_file", slug="robvis"),
    *get("api:list_extracted"),
    *get("api:get_sheet"),
    *get("api:get_consensus"),
]


@pytest.fixture
def differing(team):
    """`differing(viewer)` names the routes that tell the viewer what Bo judged, of a study that Ann has yet to."""
    done, begun = include(team, 2)
    form = bias_tools.add(team.lead, QUADAS2, {})
    for member in (team.ann, team.bo):
        fill(member, form, done, typed(form, "+++++++"))
    settle(team.ann, form, done)
    sheet = fill(team.bo, form, begun, {}, finish=False)
    ids = {"project": team.project.pk, "form": form.pk, "citation": begun.pk, "sheet": sheet.pk}

    def history(visitor, symbols, reason):
        with rolled_back():
            fill(team.bo, form, begun, typed(form, symbols, reason=reason))
            answers = [visitor.send(call, ids) for call in CALLS]
        assert all(answer.status < 500 for answer in answers)
        return [re.sub(r'csrfmiddlewaretoken" value="\w+', "", answer.text) for answer in answers]

    def compare(viewer):
        visitor = Visitor(viewer.user)
        with time_machine.travel(timezone.now(), tick=False):
            one, other = history(visitor, "+++++++", "Sound"), history(visitor, "xx-xx-x", "Flawed throughout")
        return {call.name for call, first, second in zip(CALLS, one, other, strict=True) if first != second}

    return compare


@pytest.mark.parametrize("viewer", ["ann", "lead"])
def test_a_blind_member_learns_nothing_of_a_colleagues_judgements(team, differing, viewer):
    assert differing(getattr(team, viewer)) == set()


def test_someone_who_is_not_blind_sees_them_on_the_sheet_but_never_in_the_figures(team, differing):
    assert differing(team.observer) == {"sheet", "api:get_sheet"}
