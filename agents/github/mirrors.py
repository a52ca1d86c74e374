"""Pairs Watchkeep's pull requests with GitHub's, which go by the same numbers."""

from django.db.models import Max

from agents.github.rest import shapes
from agents.models import GitHubConnection, GitHubPull, Pipeline
from sessions.costs import refile_usage
from sessions.models import PullRequest
from workspaces import journal
from workspaces.actor import SYSTEM

OUT_OF_THE_WAY = 1_000_000


def mirror_of(pull: PullRequest | None) -> GitHubPull | None:
    """None for one that is not in the connected repository. Without a `url` it costs no query."""
    if pull is None or not pull.url:
        return None
    if mirror := GitHubPull.objects.filter(pull_request=pull).first():
        return mirror
    connection = GitHubConnection.objects.current().filter(project=pull.project_id).first()
    if connection and pull.url.lower() == f"{connection.web_url}/pull/{pull.number}".lower():
        mirrors = GitHubPull.objects
        return mirrors.get_or_create(pull_request=pull, defaults={"connection": connection})[0]
    return None


def make_way(connection: GitHubConnection, told: shapes.Pull) -> None:
    """Part of an action that has locked the project.

    A pull request from before the connection may hold the number that GitHub gave to another.
    """
    project = connection.project
    holder = project.pull_requests.filter(number=told.number).first()
    if holder is None or holder.url == told.html_url or holder.branch == told.head.ref:
        return
    is_our_own = holder.branch and Pipeline.objects.filter(pull_request=holder).exists()
    if (holder.url or is_our_own) and not connection.pulls.filter(pull_request=holder).exists():
        highest = project.pull_requests.aggregate(highest=Max("number"))["highest"]
        holder.number = max(highest + 1, OUT_OF_THE_WAY + holder.number)
        holder.save(update_fields=["number"])
        for session in holder.sessions.all():
            refile_usage(session)
        journal.record(
            SYSTEM,
            "pull_request.renumbered",
            holder,
            workspace_id=project.workspace_id,
            was=told.number,
        )
