from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from billing.models import Delivery, Webhook
from billing.webhooks.actions import remove_webhook, rotate_signing_secret, send_test, set_webhook
from workspaces.console.audiences import actor_of
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import Question, RowForm, Values, WorkspaceRows
from workspaces.console.site import console
from workspaces.text.counts import counted

DELIVERIES_SHOWN = 20


class AddressForm(RowForm):
    url = forms.CharField(
        label="Address",
        help_text="Such as a Slack incoming webhook's. It is stored encrypted, and only its host "
        "is shown again.",
        widget=forms.URLInput({"autocomplete": "off"}),
    )

    class Meta:
        fields: list[str] = []


class NewWebhookForm(AddressForm):
    class Meta:
        fields = ["workspace"]
        error_messages = {"workspace": {"unique": "It has a webhook. Change that one in the list."}}


@admin.register(Webhook, site=console)
class Webhooks(WorkspaceRows):
    menu_item = MenuItem(
        Section.SPEND, 2, "Webhook", "Send alerts and Needs you to Slack, or to your own address."
    )
    when_empty = "Without a webhook, alerts show only in the top bar."
    add_form, add_label = NewWebhookForm, "Add a webhook"
    change_form = AddressForm
    change_form_template = "admin/webhook.html"
    delete_label = "Remove the webhook"
    list_display = ["workspace", "host", "last_delivery"]
    list_select_related = ["workspace"]
    ordering = ["workspace__slug"]

    def get_queryset(self, request: HttpRequest) -> Any:
        states = Delivery.objects.filter(webhook=OuterRef("pk")).values("state")
        return super().get_queryset(request).annotate(last_state=Subquery(states[:1]))

    def routes(self) -> list[tuple[str, str, Any]]:
        return [
            *super().routes(),
            ("<str:object_id>/test/", "test", require_POST(self.test)),
            ("<str:object_id>/rotate/", "rotate", require_POST(self.rotate)),
        ]

    def last_delivery(self, webhook: Any) -> str:
        return str(webhook.last_state or "none yet").capitalize()

    def form_context(self, request: HttpRequest, row: Webhook | None) -> dict[str, Any]:
        if row is None:
            return {}
        return {"deliveries": row.deliveries.all()[:DELIVERIES_SHOWN], "submit": "Replace it"}

    def store(
        self, request: HttpRequest, row: Webhook | None, values: Values
    ) -> HttpResponse | None:
        scope: Values = {"workspace": row.workspace} if row else {}
        _, secret = set_webhook(actor=actor_of(request), **scope, **values)
        return self._show(request, secret) if secret else None

    def test(self, request: HttpRequest, object_id: str) -> HttpResponse:
        webhook = self.find(request, object_id)
        send_test(actor=actor_of(request), workspace=webhook.workspace)
        messages.success(request, "A test is on its way. Reload to see how it went.")
        return redirect(self.address("change", webhook.pk))

    def rotate(self, request: HttpRequest, object_id: str) -> HttpResponse:
        workspace = self.find(request, object_id).workspace
        secret = rotate_signing_secret(actor=actor_of(request), workspace=workspace)
        return self._show(request, secret)

    def question(self, request: HttpRequest, row: Webhook) -> Question:
        deliveries = counted(row.deliveries.count(), "delivery", "deliveries")
        return Question(
            title=f"Remove the webhook of {row.workspace}?",
            button="Remove",
            consequences=[f"Nothing more is sent to {row.host}. This deletes its {deliveries}."],
        )

    def remove(self, request: HttpRequest, row: Webhook) -> None:
        remove_webhook(actor=actor_of(request), workspace=row.workspace)

    def _show(self, request: HttpRequest, secret: str) -> HttpResponse:
        advice = "Check signatures with this. It is not shown again, and Slack does not need it."
        return self.show_once(request, secret, title="Signing secret", advice=advice)
