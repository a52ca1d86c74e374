from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.template.defaultfilters import pluralize

from memory.models import Origin
from memory.models.memories import CAPTURED
from memory.notes.review.policy import qualifying_changes
from memory.review.policy import qualifying
from workspaces.forms.memory import POLICIES, memory_switch, policy_field
from workspaces.models import Workspace
from workspaces.web.fields import CheckboxesField, Option

SOURCE_NOTES = {
    Origin.LEARNED: "What agents report or suggest, with the lines that they add to the notebook.",
    Origin.SUMMARY: "Evidence only, unless the policy is trusting.",
    Origin.CHAT: "Evidence only, unless the policy is trusting.",
    Origin.README: "Always waits for a review.",
}


class SwitchesForm(forms.Form):
    memory_on = memory_switch(
        "Off: runs are given nothing and can recall nothing, and nothing is captured. "
        "What is stored stays, and people can still edit it."
    )
    memory_policy = policy_field()
    captures = CheckboxesField(
        label="Capture from",
        choices=[(each, Option(each.label, SOURCE_NOTES.get(each, ""))) for each in CAPTURED],
    )

    def __init__(self, data: QueryDict | None, *, workspace: Workspace) -> None:
        initial = {
            "memory_on": workspace.memory_on,
            "memory_policy": workspace.memory_policy,
            "captures": [origin for origin in CAPTURED if origin not in workspace.captures_off],
        }
        super().__init__(data, initial=initial)
        policy = self.fields["memory_policy"]
        policy.choices = [  # type: ignore[attr-defined]
            (name, _with_count(option, _would_keep(workspace, name)))
            for name, option in POLICIES.items()
        ]
        policy.help_text = (
            "A policy applies as memories are captured. Those that already wait are kept when the "
            "server's operator, or cron, runs watchkeep promote_candidates."
        )

    def clean(self) -> dict[str, Any]:
        captures = self.cleaned_data.pop("captures", CAPTURED)
        captures_off = [origin.value for origin in CAPTURED if origin not in captures]
        return self.cleaned_data | {"captures_off": captures_off}


def _would_keep(workspace: Workspace, policy: str) -> int:
    changes = qualifying_changes(workspace, policy=policy)
    return len(qualifying(workspace, policy=policy)) + len(changes)


def _with_count(option: Option, count: int) -> Option:
    would_keep = f" It would keep {count:,} waiting memor{pluralize(count, 'y,ies')}."
    return replace(option, help=option.help + would_keep) if count else option
