from django import template
from django.conf import settings

from workspaces.accounts.rules import Rules

register = template.Library()


@register.simple_tag
def sign_in_rules() -> Rules:
    return settings.SIGN_IN
