"""A project's whole methods text."""

from django.conf import settings
from django.utils.module_loading import import_string

from screening.models import Member
from screening.queries.reports import aids, figures
from screening.rules import methods
from screening.rules.methods import sections
from screening.rules.methods.aids import INTRODUCTION
from screening.rules.methods.sections import MethodsText


def of(member: Member) -> MethodsText:
    facts = figures.facts(member)
    selection, references = methods.write(facts)
    later = [section for path in settings.METHODS_SECTIONS for section in import_string(path)(member.project)]
    used = aids.used(member.project, facts)
    if used:
        later.append(INTRODUCTION)
    return sections.joined(selection, references, later, used)
