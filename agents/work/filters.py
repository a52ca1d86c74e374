from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.forms import SearchInput
from django_filters import CharFilter, ChoiceFilter, FilterSet

from agents.work.effort import runs_seen_by
from sessions.models import PullRequest, Task
from sessions.models.work import FINISHED
from workspaces.actor import Actor

NEEDS_YOU = ("needs_you", "Needs you")


def _words(hint: str) -> CharFilter:
    return CharFilter(
        label=hint,
        method="matching",
        max_length=settings.LIMITS.query_chars,
        widget=SearchInput({"placeholder": hint}),
    )


class TaskFilter(FilterSet):  # type: ignore[misc]
    state = ChoiceFilter(choices=[("open", "Open"), NEEDS_YOU, ("done", "Done")], method="in_state")
    q = _words("Title or key")

    class Meta:
        model = Task
        fields: list[str] = []

    def __init__(self, *args: Any, actor: Actor, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor = actor

    def in_state(self, tasks: QuerySet[Task], name: str, state: str) -> QuerySet[Task]:
        if state == "needs_you":
            tasks = tasks.filter(pk__in=runs_seen_by(self.actor).needing_you().values("task"))
        return tasks.filter(done_at__isnull=state != "done")

    def matching(self, tasks: QuerySet[Task], name: str, words: str) -> QuerySet[Task]:
        return tasks.filter(Q(title__icontains=words) | Q(key__icontains=words))


class PullRequestFilter(FilterSet):  # type: ignore[misc]
    state = ChoiceFilter(
        choices=[("open", "Open"), NEEDS_YOU, ("merged", "Merged"), ("closed", "Closed")],
        method="in_state",
    )
    q = _words("Title or branch")

    class Meta:
        model = PullRequest
        fields: list[str] = []

    def in_state(
        self, pulls: QuerySet[PullRequest], name: str, state: str
    ) -> QuerySet[PullRequest]:
        if state in FINISHED:
            return pulls.filter(state=state)
        pulls = pulls.exclude(state__in=FINISHED)
        return pulls.filter(needs_you=True) if state == "needs_you" else pulls

    def matching(
        self, pulls: QuerySet[PullRequest], name: str, words: str
    ) -> QuerySet[PullRequest]:
        return pulls.filter(Q(title__icontains=words) | Q(branch__icontains=words))
