"""A review on GitHub, with its comments on lines, becomes one here.

Agents read a pull request's reviews, so those of people without write access are left out.
"""

from django.conf import settings
from django.db import transaction

from agents.actions.reviews import capture_corrections
from agents.github.commenting.answers import answer, public_reason
from agents.github.comments import refresh_soon
from agents.github.incoming.people import can_write, person_behind
from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.managed.verdicts import review_pull_request
from agents.models import GitHubConnection
from sessions.models import PullRequest, Review, ReviewVerdict
from workspaces import journal
from workspaces.actor import SYSTEM
from workspaces.errors import Refusal
from workspaces.live import broadcast
from workspaces.locks import lock
from workspaces.text.secrets import mask_and_cut

VERDICTS = {
    "approved": ReviewVerdict.APPROVE,
    "changes_requested": ReviewVerdict.REQUEST_CHANGES,
    "commented": ReviewVerdict.COMMENT,
    "dismissed": ReviewVerdict.COMMENT,  # its words stay, and its verdict does not
}


def hear_of_review(github: Client, pull: PullRequest, told: shapes.Review) -> None:
    known = pull.reviews.filter(github_id=told.id)
    if known.exists():
        if told.state == "dismissed":
            known.update(verdict=ReviewVerdict.COMMENT)
        return
    if not (told.state in VERDICTS and told.user and can_write(github, told.user)):
        return
    on_lines = _on_lines(github, pull, told)
    if refusal := _add(github.connection, pull, told, author=told.user, on_lines=on_lines):
        text = f"Watchkeep could not send the agent back. {public_reason(refusal)}"
        github.connection.note_error(refusal.message)
        answer(github, number=pull.number, to=f"review {told.id}", text=text)


def hear_of_edit(github: Client, pull: PullRequest, told: shapes.Review) -> None:
    """Edits carry no time, so the review is read as it is now."""
    current = github.get(shapes.Review, f"pulls/{pull.number}/reviews/{told.id}")
    if (known := pull.reviews.filter(github_id=told.id)).exists():
        known.update(text=_text(current, _on_lines(github, pull, current)))
    hear_of_review(github, pull, current)


def _on_lines(github: Client, pull: PullRequest, told: shapes.Review) -> list[shapes.LineComment]:
    """The review's own list of comments has places in the diff, but no line numbers."""
    comments = github.each(shapes.LineComment, f"pulls/{pull.number}/comments")
    return [each for each in comments if each.pull_request_review_id == told.id and each.body]


def _text(told: shapes.Review, on_lines: list[shapes.LineComment]) -> str:
    placed = (f"`{comment.place}`: {comment.body}" for comment in on_lines)
    whole = "\n\n".join([told.body, *placed]).strip()
    return mask_and_cut(whole, limit=settings.LIMITS.review_chars)


@transaction.atomic
def _add(
    connection: GitHubConnection,
    pull: PullRequest,
    told: shapes.Review,
    *,
    author: shapes.Account,
    on_lines: list[shapes.LineComment],
) -> Refusal | None:
    """Returns why the agent could not be sent back, if it could not."""
    project, verdict, text = connection.project, VERDICTS[told.state], _text(told, on_lines)
    if not text and verdict != ReviewVerdict.APPROVE:
        return None
    corrections = []
    if verdict == ReviewVerdict.REQUEST_CHANGES:
        said = filter(None, [told.body, *(comment.body for comment in on_lines)])
        corrections = [*said][: settings.LIMITS.learned_per_report]
    lock(project)
    person, refusal = person_behind(connection, author), None
    if person and not _is_overtaken(pull, told, author=author):
        review, _, refusal = review_pull_request(
            actor=person,
            project=project,
            number=pull.number,
            verdict=verdict,
            text=text,
            corrections=corrections,
        )
        refresh_soon(pull)
    else:
        actor = person or SYSTEM
        review = pull.reviews.create(verdict=verdict, text=text, user=actor.user, by_agent=False)
        workspace_id = project.workspace_id
        journal.record(
            actor, "pull_request.reviewed", pull, workspace_id=workspace_id, verdict=verdict
        )
        evidence = text if person else f"{author.login} on GitHub: {text}"
        capture_corrections(actor, pull, corrections=corrections, evidence=evidence)
    Review.objects.filter(pk=review.pk).update(
        github_id=told.id,
        github_login=author.login,
        commit=told.commit_id or "",
        created_at=min(told.submitted_at or review.created_at, review.created_at),
    )
    broadcast.to_project(project.pk, lambda for_members: {"topics": ["runs"]})
    return refusal


def _is_overtaken(pull: PullRequest, told: shapes.Review, *, author: shapes.Account) -> bool:
    """By its author's later verdict, which arrived first."""
    verdicts = pull.reviews.filter(github_login=author.login).exclude(verdict=ReviewVerdict.COMMENT)
    return bool(told.submitted_at and verdicts.filter(created_at__gt=told.submitted_at).exists())
