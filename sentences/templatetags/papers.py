import json

from django import template

from sentences.rules.extraction.answers import Quote

register = template.Library()


@register.filter
def quotations_json(quotations: list[Quote]) -> str:
    return json.dumps(quotations, ensure_ascii=False)
