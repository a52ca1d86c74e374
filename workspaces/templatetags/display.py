"""How times, numbers and text are shown. Built in to every template."""

import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from workspaces.live.consumers import open_sockets
from workspaces.models import Project
from workspaces.text.counts import counted
from workspaces.text.lines import headline
from workspaces.text.markdown import render_markdown

CACHED_CHARS = 10_000

register = template.Library()
_recently_rendered = lru_cache(maxsize=500)(render_markdown)


@register.filter
def when(moment: datetime | None) -> str:
    """A relative time, with the exact one on hover."""
    if not moment:
        return "never"
    seconds = (timezone.now() - moment).total_seconds()
    if abs(seconds) < 60:
        words = "just now"
    elif abs(seconds) > 30 * 86_400:
        words = f"{moment.day} {moment:%b %Y}"
    else:
        words = f"{_span(seconds)} ago" if seconds > 0 else f"in {_span(-seconds)}"
    exact = f"{moment:%Y-%m-%d %H:%M:%S} UTC"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, words)


def _span(seconds: float) -> str:
    if seconds < 3_570:
        return f"{round(seconds / 60)} min"
    if seconds < 84_600:
        return f"{round(seconds / 3_600)} h"
    return counted(round(seconds / 86_400), "day")


@register.filter
def duration(span: timedelta) -> str:
    """Keep in step with `duration` in live.js, which makes it tick."""
    minutes, seconds = divmod(max(0, int(span.total_seconds())), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours}h {minutes:02}m"
    return f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


@register.filter
def dollars(amount: Decimal) -> str:
    return "<$0.01" if 0 < amount < Decimal("0.005") else f"${amount:,.2f}"


@register.filter
def rounded(count: int) -> str:
    """1_340_000 as 1.3M."""
    for suffix, size in (("B", 10**9), ("M", 10**6), ("k", 10**3)):
        if count >= size * 0.9995:
            return f"{count / size:.1f}".removesuffix(".0") + suffix
    return str(count)


@register.filter
def markdown(text: str) -> SafeString:
    """A live page draws the same messages again at every change."""
    render = _recently_rendered if len(text) <= CACHED_CHARS else render_markdown
    return mark_safe(render(text))  # noqa: S308  (cleaned by nh3)


@register.filter
def with_code(text: str) -> SafeString:
    """Plain text in which only `backticks` mean something."""
    return mark_safe(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)))  # noqa: S308


register.filter(headline)


@register.simple_tag
def project_url(name: str, project: Project, *more: object) -> str:
    return reverse(name, args=[project.workspace.slug, project.slug, *more])


@register.simple_tag
def public_url() -> str:
    return str(settings.PUBLIC_URL)


@register.simple_tag
def calm_seconds() -> int:
    """Between two readings of a page whose socket is open.

    Only by Redis does it hear cron. Many pages take turns, at about one reading a second.
    """
    return min(max(len(open_sockets), 20 if settings.REDIS_URL else 5), 60)
