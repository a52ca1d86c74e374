"""Checks that many actions share."""

from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Model
from django.forms import model_to_dict

from workspaces.errors import Conflict, Invalid
from workspaces.models import Project, Workspace
from workspaces.text.secrets import describe_secret


def save_valid(row: Model) -> None:
    """Save a row that passes its model's validators and constraints, or refuse it."""
    _validate(row)
    _save(row)


def _validate(row: Model) -> None:
    try:
        row.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        if field == NON_FIELD_ERRORS:
            raise Invalid(messages[0]) from error
        raise Invalid(messages[0].replace("This field", f"The {field}"), field=field) from error


def _save(row: Model, only: list[str] | None = None) -> None:
    try:
        with transaction.atomic():
            row.save(update_fields=only)
    except IntegrityError as error:
        raise Conflict(f"Someone has just made the same {row._meta.verbose_name}.") from error


def apply_changes(row: Model, **values: Any) -> list[str]:
    """Save the values that are not None, and return the names of those that differed."""
    before = model_to_dict(row)
    for name, value in values.items():
        if value is not None:
            setattr(row, name, value)
    _validate(row)
    # Writing only these cannot undo what someone else has just changed.
    changed = [name for name, value in model_to_dict(row).items() if value != before[name]]
    _save(row, only=changed)
    return changed


def checked_text(text: str, *, what: str, limit: int, field: str = "text") -> str:
    """Text as it is stored: trimmed, with plain line ends, neither empty nor too long."""
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise Invalid(f"The {what} is empty.", field=field)
    if "\x00" in text:
        raise Invalid(f"The {what} holds a NUL character.", field=field)
    if len(text) > limit:
        raise Invalid(
            f"The {what} has {len(text):,} characters. The limit is {limit:,}.",
            code="too_long",
            field=field,
        )
    return text


def optional_text(text: str, *, field: str, limit: int, what: str = "") -> str:
    """Like `checked_text`, for a field that may be empty."""
    return text.strip() and checked_text(text, what=what or field, limit=limit, field=field)


def refuse_other_workspace(project: Project | None, *, workspace: Workspace) -> None:
    """For a setting of a workspace, or of one of its projects."""
    if project and project.workspace_id != workspace.pk:
        raise Invalid("That project belongs to another workspace.", field="project")


def refuse_secrets(text: str, *, field: str) -> None:
    if place := describe_secret(text):
        raise Invalid(
            f"This looks like a secret: {place}. "
            "Leave the value out, and say where the secret is kept instead.",
            code="secret",
            field=field,
        )
