"""Pull requests: the lists, one's page, and its buttons."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from agents.access import require_starter
from agents.managed.starting import start_managed_run
from agents.managed.verdicts import approve_merge, close_pull_request, review_pull_request
from agents.models import Diff, RunSettings
from agents.work import evidence
from agents.work.access import get_pull_request, pull_requests_of, ready_to_merge
from agents.work.diffs import file_diffs
from agents.work.filters import PullRequestFilter
from agents.work.forms import ApprovalForm, PullRequestRunForm, ReviewForm
from agents.work.panel import Panel, pull_request_panels
from agents.work.views.listing import listing, open_by_default, runs_listing
from sessions.models import PullRequest
from workspaces.access import get_project, get_workspace
from workspaces.errors import Conflict, Invalid
from workspaces.paging import page_of
from workspaces.web.forms import chosen, posted, refusals_on
from workspaces.web.request import Request


@login_not_required
@require_safe
def pull_request_list(request: Request, workspace: str, project: str) -> HttpResponse:
    found = get_project(request.actor, workspace, project)
    pulls = pull_requests_of(request.actor, found)
    context = listing(PullRequestFilter(open_by_default(request), pulls))
    context |= {"project": found, "rows": _rows(request, context["page"].rows)}
    return render(request, "work/pulls.html", context)


@require_safe
def ready(request: Request, workspace: str) -> HttpResponse:
    found = get_workspace(request.actor, workspace)
    pulls = ready_to_merge(request.actor, found).select_related("project__workspace", "task")
    page = page_of(pulls.order_by("pk"), request.GET)
    context = {"workspace": found, "page": page, "rows": _rows(request, page.rows)}
    return render(request, "work/ready.html", context)


@login_not_required
@require_safe
def pull_request_page(request: Request, workspace: str, project: str, number: int) -> HttpResponse:
    return _page(request, get_pull_request(request.actor, workspace, project, number), ReviewForm())


@require_POST
def review(request: Request, workspace: str, project: str, number: int) -> HttpResponse:
    pull, form = _writable(request, workspace, project, number), ReviewForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            _, _, refusal = review_pull_request(
                actor=request.actor, project=pull.project, number=number, **form.cleaned_data
            )
            if refusal:
                messages.warning(
                    request, f"Your review is saved, but no agent was sent back. {refusal.message}"
                )
            return redirect(pull)
    return _page(request, pull, form)


@require_POST
def approve(request: Request, workspace: str, project: str, number: int) -> HttpResponse:
    pull = _writable(request, workspace, project, number)
    seen = chosen(ApprovalForm(request.POST))
    with _refusal_as_notice(request):
        approve_merge(actor=request.actor, project=pull.project, number=number, **seen)
    return redirect(pull)


@require_POST
def start(request: Request, workspace: str, project: str, number: int) -> HttpResponse:
    pull = _writable(request, workspace, project, number)
    wish = chosen(PullRequestRunForm(request.POST))
    with _refusal_as_notice(request):
        start_managed_run(actor=request.actor, project=pull.project, pull_request=number, **wish)
    return redirect(pull)


@require_POST
def close(request: Request, workspace: str, project: str, number: int) -> HttpResponse:
    pull = _writable(request, workspace, project, number)
    with _refusal_as_notice(request):
        close_pull_request(actor=request.actor, project=pull.project, number=number)
    return redirect(pull)


def _writable(request: Request, workspace: str, project: str, number: int) -> PullRequest:
    pull = get_pull_request(request.actor, workspace, project, number)
    require_starter(request.actor, pull.project)
    return pull


@contextmanager
def _refusal_as_notice(request: Request) -> Iterator[None]:
    try:
        yield
    except (Invalid, Conflict) as refusal:
        messages.warning(request, refusal.message)


def _rows(request: Request, pulls: Sequence[PullRequest]) -> list[tuple[PullRequest, Panel]]:
    panels = pull_request_panels(pulls, viewer=request.actor)
    return [(pull, panels[pull.pk]) for pull in pulls]


def _page(request: Request, pull: PullRequest, form: ReviewForm) -> HttpResponse:
    actor = request.actor
    checked, reviews = evidence.latest_checks(actor, pull), evidence.latest_reviews(actor, pull)
    context = {
        "project": pull.project,
        "pull": pull,
        "panel": pull_request_panels([pull], viewer=actor)[pull.pk],
        "checked": checked,
        "has_checks": bool(RunSettings.of(pull.project).checks),
        "reviews": reviews,
        "earlier_reviews": pull.reviews.count() - len(reviews),
        "objections": " ".join(evidence.objections(checked, reviews)),
        "page": runs_listing(request, pull.runs.visible_to(actor)),
        "form": form,
    }
    return render(request, "work/pull.html", context | _changes(request, pull))


def _changes(request: Request, pull: PullRequest) -> dict[str, Any]:
    """The diff is drawn once. A live refresh leaves it out, and says when it has been overtaken."""
    diff = Diff.objects.filter(pull_request=pull).defer("text", "files").first()
    version = f"{pull.head}-{diff.head if diff else ''}"
    if "X-Live-Refresh" in request.headers:
        return {"diff": diff, "is_overtaken": request.headers.get("X-Live-Version") != version}
    files = file_diffs(diff) if diff else []
    return {
        "diff": diff,
        "version": version,
        "files": files,
        "added": sum(file.added or 0 for file in files),
        "removed": sum(file.removed or 0 for file in files),
    }
