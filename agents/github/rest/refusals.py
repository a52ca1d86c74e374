"""Turns an error of GitHub's into words that say the fix."""

from typing import Any

from django.utils import timezone

from agents.github.rest.errors import RETRY_AFTER, WHERE, GitHubError
from sessions.transcripts.cleaning import drop_unstorable
from workspaces.outbound import Reply
from workspaces.text.lines import masked_line


def refusal_in(reply: Reply, *, repository: str, token: str) -> GitHubError:
    def quoted(text: str) -> str:
        return masked_line(drop_unstorable(text).replace(token, "[token]"), limit=300).rstrip(".")

    status, said, retry_at = reply.status, quoted(_said(reply)), None
    message = f"GitHub answered {status}: {said}." if said else f"GitHub answered {status}."
    if status == 401:
        message = f"GitHub does not accept the token. It may have expired: replace it {WHERE}."
    elif status == 403 and "x-github-sso" in reply.headers:
        message += " Authorise the token for the organisation's single sign-on, on GitHub."
    elif status == 403:
        needed = quoted(reply.headers.get("x-accepted-github-permissions", ""))
        message += f" Give the token {needed or 'write access'} on {repository}."
    elif status == 404:
        message += f" Check that it exists, and that the token may see {repository}."
    elif status >= 500:
        message, retry_at = f"{message} Try again later.", timezone.now() + RETRY_AFTER
    return GitHubError(message, answered=status, said=said, retry_at=retry_at)


def _said(reply: Reply) -> str:
    if not isinstance(body := reply.json(), dict):
        return ""
    details = body["errors"] if isinstance(body.get("errors"), list) else []
    return ": ".join(filter(None, map(_words, [body, *details])))


def _words(error: Any) -> str:
    """A failed validation lists texts, messages, or only a field and a code."""
    if not isinstance(error, dict):
        return str(error)
    return str(error.get("message") or f"{error.get('field', '')} {error.get('code', '')}".strip())
