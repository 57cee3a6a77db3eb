from typing import Any

from django import template

from accounts import admission

register = template.Library()


@register.simple_tag(takes_context=True)
def may_sign_up(context: Any) -> bool:
    return admission.is_open(context["request"])


@register.simple_tag
def awaits_first_admin() -> bool:
    return admission.setup_path() is not None
