"""Shows a reply while it is being written. Nothing of it is stored."""

from functools import cache

from django.conf import settings
from django.utils.html import format_html

from agents.access import require_reporter
from agents.models import Run
from sessions import live
from workspaces.actor import Actor
from workspaces.text.markdown import render_markdown
from workspaces.text.secrets import mask_and_cut

MARKDOWN_CHARS = 12_000  # a longer one would take too long to render for each chunk


def show_draft(*, actor: Actor, run: Run, key: str, text: str) -> None:
    """`text` is all of the message so far, so a draft that is lost or repeated does no harm.
    A page drops it when the entry with the same key arrives."""
    require_reporter(actor, run)

    @cache
    def html() -> str:
        masked = mask_and_cut(text, limit=settings.LIMITS.entry_chars)
        if len(masked) > MARKDOWN_CHARS:
            return format_html('<p class="text">{}</p>', masked)
        return render_markdown(masked)

    if run.is_under_way:
        live.announce(
            run.session,
            lambda for_members: {"topics": [], "draft": {"key": key, "html": html()}},
            to_its_page=True,
        )
