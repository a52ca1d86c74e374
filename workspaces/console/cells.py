"""Words and marks that lists and questions share."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from workspaces.text.counts import counted


def days(count: int | None, *, otherwise: str) -> str:
    return otherwise if count is None else counted(count, "day")


def tag(words: str, tone: str = "") -> SafeString:
    return format_html('<span class="tag {}">{}</span>', tone, words)


def link(url: str, words: object) -> SafeString:
    return format_html('<a href="{}">{}</a>', url, words)
