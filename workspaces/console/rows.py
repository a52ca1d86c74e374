"""The bases of every model's admin. Each offers a list, and only the writes that it declares.

Django's own form and delete views would save rows themselves, copy their names into `LogEntry`
and list related rows of any workspace. These call an action instead, which writes the journal.
"""

from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.exceptions import DisallowedModelAdminLookup, DisallowedModelAdminToField
from django.contrib.admin.options import IncorrectLookupParameters
from django.db import models, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_safe

from workspaces.actor import Actor
from workspaces.console.audiences import (
    ADMINS,
    OPERATORS,
    Audience,
    actor_of,
    own_projects,
    own_workspaces,
)
from workspaces.console.menu import MenuItem
from workspaces.console.site import console, guarded
from workspaces.errors import Invalid, NotFound
from workspaces.models import Project, Workspace
from workspaces.web.forms import posted, refusals_on

Values = dict[str, Any]
CHOOSE = "Choose…"


class RowForm(forms.ModelForm):  # type: ignore[type-arg]
    """Checks what was typed. It is never saved: its values go to an action."""


@dataclass(frozen=True)
class Question:
    """Asked before something is removed."""

    title: str
    button: str
    consequences: list[str] = field(default_factory=list)


class Rows(admin.ModelAdmin):  # type: ignore[type-arg]
    audience: ClassVar[Audience]
    menu_item: ClassVar[MenuItem]
    when_empty: ClassVar[str] = ""
    add_form: ClassVar[type[RowForm] | None] = None
    add_label: ClassVar[str] = ""
    change_form: ClassVar[type[RowForm] | None] = None  # without the fields that place a row
    delete_label: ClassVar[str] = ""  # empty: rows cannot be removed

    actions: Any = None
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    # What a subclass fills in

    def store(self, request: HttpRequest, row: Any, values: Values) -> HttpResponse | None:
        """Call the action. `row` is as stored, or None when adding."""
        raise NotImplementedError

    def question(self, request: HttpRequest, row: Any) -> Question:
        raise NotImplementedError

    def remove(self, request: HttpRequest, row: Any) -> None:
        raise NotImplementedError

    def choices(self, request: HttpRequest, model: Any) -> models.QuerySet[Any]:
        """What a form may offer for a foreign key."""
        raise NotImplementedError

    def form_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {}

    # Routes and rights

    def route(self, view: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{view}"

    def address(self, view: str, *args: Any) -> str:
        return reverse(f"admin:{self.route(view)}", args=args)

    def routes(self) -> list[tuple[str, str, Any]]:
        listing = self.changelist_view if self.actions else require_safe(self.changelist_view)
        offered = [
            ("", "changelist", listing),
            ("add/", "add", self.add_form and self.add_view),
            ("<str:object_id>/change/", "change", self.change_form and self.change_view),
            ("<str:object_id>/delete/", "delete", self.delete_label and self.delete_view),
        ]
        return [route for route in offered if route[2]]

    def get_urls(self) -> list[URLPattern]:
        return [
            path(route, guarded(view, self.audience), name=self.route(name))
            for route, name, view in self.routes()
        ]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.audience.includes(actor_of(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(self.add_form) and self.has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(self.change_form) and self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(self.delete_label) and self.has_view_permission(request)

    def find(self, request: HttpRequest, object_id: str) -> Any:
        if row := self.get_object(request, object_id):
            return row
        raise NotFound(f"There is no such {self.opts.verbose_name}, or you cannot see it.")

    # Lists

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": self.menu_item.title, **(extra_context or {})}
        return super().changelist_view(request, context)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        if len(request.GET.get("q", "")) > (limit := settings.LIMITS.query_chars):
            raise Invalid(f"The search is too long. The limit is {limit:,} characters.")
        try:
            return super().get_changelist_instance(request)
        except (DisallowedModelAdminLookup, DisallowedModelAdminToField, IncorrectLookupParameters):
            raise Invalid("This list has no such filter or page.") from None

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Django allows any field of the model, which would reveal a hidden one bit by bit."""
        filters: Any = self.list_filter
        return lookup in {offered.parameter_name for offered in filters}

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def get_list_display_links(self, request: HttpRequest, list_display: Any) -> Any:
        return list_display[:1] if self.change_form else None

    def get_action_choices(self, request: HttpRequest, default_choices: Any = None) -> Any:
        return super().get_action_choices(request, [("", CHOOSE)])

    # Forms

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        kwargs.setdefault("form", self.change_form if obj else self.add_form)
        return super().get_form(request, obj, change, fields=None, **kwargs)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.choices:
            kwargs["choices"] = db_field.get_choices(blank_choice=[("", CHOOSE)])
        if not db_field.is_relation:
            return db_field.formfield(**kwargs)
        offered = self.choices(request, db_field.related_model)
        if kwargs.get("required", not db_field.blank):
            kwargs["empty_label"] = None if offered.count() == 1 else CHOOSE
        elif db_field.related_model is Project:
            kwargs["empty_label"] = "The whole workspace"
        return db_field.formfield(queryset=offered, **kwargs)

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        row = self.find(request, object_id) if object_id else None
        form = self.get_form(request, row)(posted(request), instance=copy(row))
        if form.is_valid():
            with refusals_on(form), transaction.atomic():
                return self.store(request, row, form.cleaned_data) or self.done(request, "Saved.")
        context = {"title": str(row or self.add_label), **self.form_context(request, row)}
        template = self.change_form_template or "admin/change_form.html"
        return console.render(request, str(template), rows=self, row=row, form=form, **context)

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        row = self.find(request, object_id)
        form = forms.Form(posted(request))
        if form.is_valid():
            with refusals_on(form), transaction.atomic():
                self.remove(request, row)
                return self.done(request, "Removed.")
        question = self.question(request, row)
        return console.render(
            request,
            "admin/delete_confirmation.html",
            rows=self,
            form=form,
            title=question.title,
            question=question,
        )

    def show_once(self, request: HttpRequest, secret: str, **words: str) -> HttpResponse:
        """In this one answer, since a message would be stored in a cookie or a session."""
        return console.render(request, "admin/shown_once.html", rows=self, secret=secret, **words)

    def done(self, request: HttpRequest, message: str) -> HttpResponse:
        messages.success(request, message)
        # They may have just given up their role.
        is_still_in = self.audience.includes(Actor(actor_of(request).user))
        return redirect(self.address("changelist") if is_still_in else "home")


class WorkspaceRows(Rows):
    """Rows of the workspaces that the person administers. The operator has none as such."""

    audience = ADMINS
    workspace_path: ClassVar[str] = "workspace"

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Any]:
        own = {f"{self.workspace_path}__in": own_workspaces(request)}
        return super().get_queryset(request).filter(**own)

    def choices(self, request: HttpRequest, model: Any) -> models.QuerySet[Any]:
        return {Workspace: own_workspaces, Project: own_projects}[model](request)


class OperatorRows(Rows):
    """Rows of the whole server, which hold nothing that was said or done in a workspace."""

    audience = OPERATORS

    def choices(self, request: HttpRequest, model: Any) -> models.QuerySet[Any]:
        everything: models.QuerySet[Any] = model._default_manager.all()
        return everything
