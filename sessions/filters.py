"""The filters of a list of sessions, which are the same for a page and for the API."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter, Filter, FilterSet, TypedChoiceFilter

from sessions.models import Outcome, RunKind, Session
from sessions.models.sessions import HARNESS_NAMES, SessionQuerySet
from workspaces.access import require_workspace_role
from workspaces.actor import Actor
from workspaces.models import User, Workspace
from workspaces.paging import LARGEST_NUMBER
from workspaces.roles import WorkspaceRole


class WholeNumberFilter(Filter):  # type: ignore[misc]
    field_class = forms.IntegerField


class SessionFilter(FilterSet):  # type: ignore[misc]
    # No kind's name is part of another's, so "contains" is exact.
    kind = ChoiceFilter(
        "run_kinds",
        "contains",
        choices=RunKind.choices,
        label="Kind of run",
        empty_label="Any kind",
    )
    outcome = ChoiceFilter(
        method="by_outcome", choices=Outcome.choices, label="Outcome", empty_label="Any outcome"
    )
    harness = ChoiceFilter(
        choices=list(HARNESS_NAMES.items()), label="Harness", empty_label="Any harness"
    )
    pull_request = WholeNumberFilter(
        "pull_request__number",
        min_value=1,
        max_value=LARGEST_NUMBER,
        label="Pull request number",
        widget=forms.NumberInput({"placeholder": "Pull request #"}),
    )

    archived = TypedChoiceFilter(
        "archived_at",
        "isnull",
        choices=[("true", "true"), ("false", "false")],
        coerce=lambda choice: choice == "false",
        widget=forms.HiddenInput,
    )

    class Meta:
        model = Session
        fields: list[str] = []

    def filter_queryset(self, queryset: SessionQuerySet) -> QuerySet[Session]:
        """Archived sessions are left out unless they are asked for."""
        if self.form.cleaned_data["archived"] in ("", None):
            queryset = queryset.filter(archived_at=None)
        rows: QuerySet[Session] = super().filter_queryset(queryset)
        return rows

    def by_outcome(self, sessions: SessionQuerySet, name: str, value: str) -> QuerySet[Session]:
        return sessions.with_outcome(value)


class WorkspaceSessionFilter(SessionFilter):
    project = CharFilter("project__slug", label="Project")
    member = CharFilter(method="by_member", label="Member", help_text="A username. For managers.")

    def __init__(self, *args: Any, actor: Actor, workspace: Workspace, **options: Any) -> None:
        super().__init__(*args, **options)
        self.actor, self.workspace = actor, workspace

    def offer_choices(self) -> None:
        """For a page, where these are menus."""
        fields = self.form.fields
        projects = self.workspace.projects.visible_to(self.actor).values_list("slug", "name")
        fields["project"].widget = forms.Select(choices=[("", "Any project"), *projects])
        if self.actor.has_workspace_role(self.workspace.pk, WorkspaceRole.MANAGER):
            members = User.objects.filter(memberships__workspace=self.workspace)
            names = members.order_by("username").values_list("username", "username")
            fields["member"].widget = forms.Select(choices=[("", "Any member"), *names])
        else:
            fields["member"].widget = forms.HiddenInput()

    def by_member(self, sessions: SessionQuerySet, name: str, value: str) -> QuerySet[Session]:
        require_workspace_role(self.actor, self.workspace, WorkspaceRole.MANAGER)
        return sessions.filter(participants__user__username=value)
