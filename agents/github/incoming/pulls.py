"""Takes in what GitHub says of a pull request, in whatever order it arrives."""

import re

from django.db import transaction

from agents.actions.reviews import record_merge
from agents.github.branches import match_sessions
from agents.github.comments import refresh_soon
from agents.github.incoming.issues import key_of
from agents.github.incoming.people import can_write, person_behind
from agents.github.mirrors import make_way
from agents.github.rest import shapes
from agents.github.rest.client import Client
from agents.github.rest.errors import GitHubError
from agents.managed.verdicts import wind_up
from agents.models import Diff, GitHubConnection, GitHubPull, Pipeline
from sessions.actions.work import pull_request_numbered, set_state
from sessions.models import PullRequest, PullRequestState, Task
from workspaces import journal
from workspaces.actor import SYSTEM, Actor
from workspaces.live import broadcast
from workspaces.locks import lock

_CLOSES = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +"


def hear_of_pull(github: Client, told: shapes.Pull) -> PullRequest:
    """An event may be late: behind a worker's push, or behind a change in the same second.
    Where it could be, GitHub is asked."""
    connection = github.connection
    mirrors = connection.pulls.filter(pull_request__number=told.number)
    heard_at = mirrors.values_list("updated_at", flat=True).first()
    moves_head = _head_of(connection, told.number) not in ("", told.head.sha)
    if told.updated_at == heard_at or (moves_head and (not heard_at or told.updated_at > heard_at)):
        return look_at_pull(github, told.number)
    return take_pull(github, told, head_before="")


def look_at_pull(github: Client, number: int) -> PullRequest:
    head = _head_of(github.connection, number)
    return take_pull(github, github.get(shapes.Pull, f"pulls/{number}"), head_before=head)


def take_pull(github: Client, told: shapes.Pull, *, head_before: str) -> PullRequest:
    """`head_before` is the head known when GitHub was asked. One that has moved since stays."""
    pull = _store(github.connection, told, head_before=head_before)
    if told.merged_at and not pull.merged_at:
        _record_merge(github, pull, told)
    return pull


def _head_of(connection: GitHubConnection, number: int) -> str:
    pulls = connection.project.pull_requests.filter(number=number)
    return pulls.values_list("head", flat=True).first() or ""


@transaction.atomic
def _store(connection: GitHubConnection, told: shapes.Pull, *, head_before: str) -> PullRequest:
    project = connection.project
    lock(project)
    make_way(connection, told)
    pull = pull_request_numbered(project, told.number)
    mirror, _ = GitHubPull.objects.get_or_create(
        pull_request=pull, defaults={"connection": connection}
    )
    if mirror.updated_at and told.updated_at < mirror.updated_at and not told.merged_at:
        return pull
    branch = _our_branch(connection, told)
    # GitHub shows a push some seconds late, so the head that it told before is no news.
    takes_head = not pull.head or (pull.head == head_before and told.head.sha != mirror.head)
    values = {
        "title": told.title,
        "description": told.body,
        "url": told.html_url,
        "branch": branch,
        "base": told.base.ref,
        "head": told.head.sha if takes_head else pull.head,
        "state": _state(pull, mirror, told),
        "task": pull.task or (_task_closed_by(connection, told) if branch else None),
    }
    changed = [name for name, value in values.items() if getattr(pull, name) != value]
    if "base" in changed and pull.base:  # what was seen and approved was another merge
        Pipeline.objects.filter(pull_request=pull).update(approved_commit="")
        Diff.objects.filter(pull_request=pull).delete()
    for name in changed:
        setattr(pull, name, values[name])
    pull.save(update_fields=changed)
    if pull.is_open or not mirror.state:
        match_sessions(pull, closed_at=told.closed_at)
    mirror.updated_at = max(told.updated_at, mirror.updated_at or told.updated_at)
    mirror.state = told.standing
    mirror.head = told.head.sha if pull.head == told.head.sha else mirror.head
    mirror.save(update_fields=["updated_at", "state", "head"])
    if changed:
        _announce(pull, changed=changed)
    return pull


def _our_branch(connection: GitHubConnection, told: shapes.Pull) -> str:
    """Blank where no agent may push: a fork's branch, and the default one."""
    is_here = told.head.repo is not None and told.head.repo.id == connection.repository_id
    return told.head.ref if is_here and told.head.ref != connection.default_branch else ""


def _state(pull: PullRequest, mirror: GitHubPull, told: shapes.Pull) -> str:
    if pull.state == PullRequestState.MERGED:
        return pull.state
    if told.is_closed or pull.state == PullRequestState.UNKNOWN:
        return told.standing
    if mirror.close_due_at:
        return pull.state
    if pull.is_open and _is_seen_through(pull):  # Ready then means that checks and review passed
        return pull.state
    # A request for changes made it a draft here, until its author pushes.
    is_news = told.standing != mirror.state or (pull.is_open and told.head.sha != mirror.head)
    return told.standing if is_news else pull.state


def _is_seen_through(pull: PullRequest) -> bool:
    return Pipeline.objects.seen_through().filter(pull_request=pull).exists()


def _task_closed_by(connection: GitHubConnection, told: shapes.Pull) -> Task | None:
    words = rf"(?i){_CLOSES}(?:{re.escape(connection.repository)})?#(\d{{1,10}})\b"
    closes = told.base.ref == connection.default_branch and re.search(words, told.body)
    return connection.project.tasks.filter(key=key_of(int(closes[1]))).first() if closes else None


def _announce(pull: PullRequest, *, changed: list[str]) -> None:
    journal.record(
        SYSTEM,
        "pull_request.updated",
        pull,
        workspace_id=pull.project.workspace_id,
        changed=changed,
        state=pull.state,
    )
    broadcast.to_project(pull.project_id, lambda for_members: {"topics": ["runs"]})
    if "state" in changed:
        set_state(pull, pull.state)
        if not pull.is_open:
            wind_up(SYSTEM, pull)
        if pull.runs.exists():
            refresh_soon(pull)


def _record_merge(github: Client, pull: PullRequest, told: shapes.Pull) -> None:
    try:
        source = _source_of(github, pull, told.user)
    except GitHubError as error:
        if error.retry_at:
            raise
        github.connection.note_error(error.message)
        source = None
    record_merge(
        actor=source or SYSTEM,
        project=pull.project,
        number=pull.number,
        description=told.body,
        credit=f"{told.user.login} on GitHub" if told.user and source is SYSTEM else "",
        captures=source is not None,
    )


def _source_of(github: Client, pull: PullRequest, author: shapes.Account | None) -> Actor | None:
    """Whose words the description is. The server's stand for a writer who is nobody here."""
    if author is None or not can_write(github, author):
        return None
    pipeline = Pipeline.objects.filter(pull_request=pull).first()
    if pipeline and author.id == github.connection.account_id:  # an agent's, under the token
        approver = Actor(pipeline.approved_by)
        return approver if pipeline.is_approved and approver.can_write(pull.project) else SYSTEM
    return person_behind(github.connection, author) or SYSTEM
