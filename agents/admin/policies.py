"""Retention policies, of a workspace or of one project."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Exists, F, OuterRef
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from sessions.actions.retention import remove_retention, set_retention
from sessions.models import RetentionPolicy
from workspaces.console.audiences import actor_of, own_workspaces
from workspaces.console.cells import days
from workspaces.console.filters import ByWorkspace
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import Question, RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.models import CronRun

PERIODS = ["archive_after_days", "purge_after_days"]


class PeriodsForm(RowForm):
    class Meta:
        fields = PERIODS


class NewPolicyForm(RowForm):
    class Meta:
        fields = ["workspace", "project", *PERIODS]


@admin.register(RetentionPolicy, site=console)
class RetentionPolicies(WorkspaceRows):
    menu_item = MenuItem(
        Section.HISTORY,
        1,
        "Retention",
        "Say when sessions are archived and deleted. Preview a cleanup, then run it.",
    )
    when_empty = "Without a policy, sessions are kept until someone deletes them."
    add_form, add_label = NewPolicyForm, "Add a policy"
    change_form = PeriodsForm
    change_list_template = "admin/retention.html"
    delete_label = "Remove the policy"
    list_display = ["applies_to", "archive", "purge"]
    list_filter = [ByWorkspace]
    list_select_related = ["workspace", "project__workspace"]
    ordering = ["workspace__slug", F("project__slug").asc(nulls_first=True)]

    def applies_to(self, policy: RetentionPolicy) -> str:
        return str(policy.project or f"All of {policy.workspace}")

    @admin.display(description="Archive when idle for")
    def archive(self, policy: RetentionPolicy) -> str:
        return days(policy.archive_after_days, otherwise="Never")

    @admin.display(description="Purge when archived for")
    def purge(self, policy: RetentionPolicy) -> str:
        return days(policy.purge_after_days, otherwise="Never")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        lately = CronRun.objects.filter(
            command="purge_archives", started_at__gt=timezone.now() - timedelta(days=2)
        )
        with_a_policy = own_workspaces(request).exclude(retention_policies=None)
        workspaces = with_a_policy.annotate(
            has_cron=Exists(lately.filter(workspace=OuterRef("pk")))
        )
        return super().changelist_view(request, {"workspaces": workspaces})

    def store(
        self, request: HttpRequest, row: RetentionPolicy | None, values: Values
    ) -> HttpResponse:
        scope: Values = {"workspace": row.workspace, "project": row.project} if row else {}
        set_retention(actor=actor_of(request), **scope, **values)
        return self.done(request, "Saved. It applies from the next cleanup, here or from cron.")

    def question(self, request: HttpRequest, row: RetentionPolicy) -> Question:
        afterwards = (
            "The workspace's policy, if there is one, applies to this project again. "
            "It may delete sooner."
            if row.project
            else "Sessions are kept from now on, except in projects with a policy of their own."
        )
        return Question(
            title=f"Remove the policy for {row.project or row.workspace}?",
            button="Remove",
            consequences=[afterwards],
        )

    def remove(self, request: HttpRequest, row: RetentionPolicy) -> None:
        remove_retention(actor=actor_of(request), policy=row)
