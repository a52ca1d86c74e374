from typing import Any

from django import forms
from django.db.models import QuerySet

from workspaces.models import Workspace


class ApprovalForm(forms.Form):
    """Asks for a workspace only when there is a choice."""

    def __init__(self, *args: Any, workspaces: QuerySet[Workspace], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if len(workspaces) > 1:
            self.fields["workspace"] = forms.ModelChoiceField(
                workspaces.order_by("is_sample", "slug"),
                to_field_name="slug",
                empty_label=None,
                required=False,
            )
