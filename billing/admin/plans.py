from typing import Any

from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest

from billing.actions.plans import delete_plan, save_plan, subscribe, unsubscribe
from billing.models import Plan, Subscription
from workspaces.console.audiences import as_operator
from workspaces.console.cells import days
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import OperatorRows, Question, RowForm, Values
from workspaces.console.site import console


class PlanForm(RowForm):
    class Meta:
        fields = ["name", "history_days"]


class NewPlanForm(RowForm):
    class Meta:
        fields = ["name", "slug", "history_days"]
        labels = {"slug": "Short name"}
        help_texts = {"slug": "What a provisioning file calls it. It cannot change."}


@admin.register(Plan, site=console)
class Plans(OperatorRows):
    menu_item = MenuItem(
        Section.SERVER, 1, "Plans", "How far back archives show. A plan hides, and never deletes."
    )
    add_form, add_label = NewPlanForm, "Add a plan"
    change_form = PlanForm
    delete_label = "Remove the plan"
    list_display = ["name", "short_name", "history", "workspaces"]
    ordering = ["pk"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(subscribed=Count("subscription"))

    def short_name(self, plan: Plan) -> str:
        return plan.slug

    def history(self, plan: Plan) -> str:
        return days(plan.history_days, otherwise="Unlimited")

    def workspaces(self, plan: Any) -> str:
        return f"{plan.subscribed:,}"

    def store(self, request: HttpRequest, row: Plan | None, values: Values) -> None:
        scope: Values = {"slug": row.slug} if row else {}
        save_plan(actor=as_operator(request), **scope, **values)

    def question(self, request: HttpRequest, row: Plan) -> Question:
        return Question(
            title=f"Remove the plan {row}?",
            button="Remove",
            consequences=[f"A provisioning file can no longer name “{row.slug}”."],
        )

    def remove(self, request: HttpRequest, row: Plan) -> None:
        delete_plan(actor=as_operator(request), plan=row)


class SubscriptionForm(RowForm):
    class Meta:
        fields = ["plan", "history_days"]


class NewSubscriptionForm(RowForm):
    class Meta:
        fields = ["workspace", "plan", "history_days"]
        error_messages = {"workspace": {"unique": "It has a plan. Change that one in the list."}}


@admin.register(Subscription, site=console)
class Subscriptions(OperatorRows):
    menu_item = MenuItem(
        Section.SERVER,
        2,
        "Subscriptions",
        "Put a workspace on a plan, or give it a number of days of its own.",
    )
    when_empty = "A workspace without a plan is unlimited."
    add_form, add_label = NewSubscriptionForm, "Put a workspace on a plan"
    change_form = SubscriptionForm
    delete_label = "Take it off the plan"
    list_display = ["workspace", "plan", "history"]
    list_select_related = ["workspace", "plan"]
    ordering = ["workspace__slug"]
    search_fields = ["workspace__slug", "workspace__name"]
    search_help_text = "Workspace"

    def history(self, subscription: Subscription) -> str:
        of_plan = days(subscription.plan.history_days, otherwise="Unlimited")
        return days(subscription.history_days, otherwise=of_plan)

    def store(self, request: HttpRequest, row: Subscription | None, values: Values) -> None:
        scope: Values = {"workspace": row.workspace} if row else {}
        subscribe(actor=as_operator(request), **scope, **values)

    def question(self, request: HttpRequest, row: Subscription) -> Question:
        return Question(
            title=f"Take {row.workspace} off {row.plan}?",
            button="Take it off",
            consequences=["It becomes unlimited, so all of its archives show."],
        )

    def remove(self, request: HttpRequest, row: Subscription) -> None:
        unsubscribe(actor=as_operator(request), workspace=row.workspace)
