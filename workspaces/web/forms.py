"""How forms are drawn, and how an action's refusal gets back to its form."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from workspaces.errors import Conflict, Invalid


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """Django reads any other body as an empty form, which would blank every optional field."""
    if request.method != "POST":
        return None
    if request.content_type not in ("application/x-www-form-urlencoded", "multipart/form-data"):
        raise Invalid("This address takes a form. Programs should use the API.")
    return request.POST


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a refusal beside what was typed, rather than on a page of its own."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


def chosen(form: forms.BaseForm) -> dict[str, Any]:
    """The values of a query, or of a form with nothing typed to keep. A wrong one is refused."""
    if not form.is_valid():
        name, problems = next(iter(form.errors.items()))
        raise Invalid(f"{name}: {problems[0]}")
    return form.cleaned_data
