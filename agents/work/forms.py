import secrets
from typing import Any

from django import forms

from agents.models import Run
from sessions.models import ReviewVerdict, RunKind
from workspaces.credentials import digest
from workspaces.models import Project


class AgentForm(forms.Form):
    """Offers the agents that Watchkeep can start. The action refuses any other, with the fix."""

    no_agent = "The usual agent"
    agent = forms.CharField(required=False, widget=forms.Select)

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.agents = list(project.workspace.agents.startable())
        named = [(a.name, f"{a} ({a.role})" if a.role else a.name) for a in self.agents]
        self.fields["agent"].widget.choices = [("", self.no_agent), *named]


class OnceForm(forms.Form):
    """A double click does it once. Going back and typing something else does it again."""

    idempotency_key = forms.CharField(
        required=False, widget=forms.HiddenInput, initial=secrets.token_urlsafe
    )

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if typed.get("idempotency_key"):
            typed["idempotency_key"] = digest(repr(typed))
        return typed


class TaskForm(forms.Form):
    title = forms.CharField(widget=forms.TextInput({"autofocus": True}))
    description = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 8, "class": "roomy"}),
        help_text="Optional, in Markdown. An agent is given it with the title.",
    )


class NewTaskForm(TaskForm, AgentForm, OnceForm):
    no_agent = "Nobody yet"
    field_order = ["title", "description", "agent", "key"]
    agent = forms.CharField(
        required=False,
        widget=forms.Select,
        help_text="It starts at once, and opens a pull request.",
    )
    key = forms.CharField(
        required=False, help_text="Its key in your tracker. Without one, it gets the next number."
    )


class AssignForm(AgentForm, OnceForm):
    prompt = forms.CharField(
        label="Anything to add", required=False, widget=forms.Textarea({"rows": 2})
    )


class NewRunForm(AgentForm, OnceForm):
    field_order = ["kind", "prompt", "agent"]
    kind = forms.ChoiceField(
        choices=[(kind.value, kind.label) for kind in (RunKind.IMPLEMENT, RunKind.PLAN)],
        help_text="Implement opens a pull request. Plan splits a goal into tasks to accept.",
    )
    prompt = forms.CharField(
        label="Prompt or goal",
        widget=forms.Textarea({"rows": 8, "class": "roomy", "autofocus": True}),
        error_messages={"required": "Say what the agent should do."},
    )


class PlanForm(AgentForm):
    no_agent = "Assign nobody yet"
    verdict = forms.ChoiceField(choices=[("accept", "Accept"), ("decline", "Decline")])
    proposals = forms.TypedMultipleChoiceField(
        coerce=int, error_messages={"required": "Select at least one task."}
    )

    def __init__(self, *args: Any, run: Run, **kwargs: Any) -> None:
        super().__init__(*args, project=run.project, **kwargs)
        self.fields["proposals"].choices = run.proposed_tasks.values_list("pk", "title")  # type: ignore[attr-defined]
        self.fields["agent"].widget.attrs["aria-label"] = "Agent"


class ReviewForm(OnceForm):
    verdict = forms.ChoiceField(
        choices=[(v.value, v.label) for v in (ReviewVerdict.COMMENT, ReviewVerdict.REQUEST_CHANGES)]
    )
    text = forms.CharField(
        error_messages={"required": "Say what should change, or what the comment is."}
    )


class ApprovalForm(forms.Form):
    commit = forms.CharField()


class PullRequestRunForm(forms.Form):
    kind = forms.ChoiceField(
        choices=[(k.value, k.label) for k in (RunKind.REVIEW, RunKind.CHECKS, RunKind.UPDATE)]
    )


class DoneForm(forms.Form):
    state = forms.ChoiceField(choices=[("open", "Open"), ("done", "Done")])
