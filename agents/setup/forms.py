import shlex
from typing import Any

from django import forms
from django.conf import settings

from agents.models import RunSettings
from agents.setup import harnesses
from workspaces.forms.memory import memory_switch
from workspaces.models import Agent, Workspace
from workspaces.models.agents import Preset
from workspaces.templatetags.display import with_code
from workspaces.web.fields import CODE, Option

NO_HARNESS, OWN_COMMAND = "none", "command"


def _harness_choices() -> list[tuple[str, Option]]:
    return [
        (NO_HARNESS, Option("None", "Only a name, for runs that start somewhere else.")),
        *((each.value, Option(each.label, with_code(harnesses.advice(each)))) for each in Preset),
        (OWN_COMMAND, Option("Another ACP command", "Any program that speaks ACP on its stdio.")),
    ]


class AgentForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="What a run gives as its agent.")
    role = forms.CharField(required=False, max_length=60, help_text="Such as backend or reviewer.")
    is_lead = forms.TypedChoiceField(
        label="Leads",
        choices=[(False, "No"), (True, "Yes")],
        coerce=lambda value: value == "True",
        required=False,
        empty_value=None,
        help_text="The lead plans, and takes work that names no agent. A workspace has one, so "
        "choosing a new lead moves it.",
    )
    harness = forms.ChoiceField(required=False, initial=NO_HARNESS, widget=forms.RadioSelect)
    command = forms.CharField(
        required=False,
        widget=forms.Textarea(CODE | {"rows": 1}),
        help_text="For another ACP command, such as my-agent --acp. Quotes group words, but no "
        "shell reads it.",
    )
    model = forms.CharField(
        required=False,
        max_length=200,
        help_text="Empty: the harness's own choice. A test lists the models that it offers.",
    )
    instructions = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="Given at the start of each managed run, and shown on the run's page.",
    )
    memory_on = memory_switch("Off: its runs are given nothing, and nothing is captured from them.")
    shares_memory_with = forms.ChoiceField(
        required=False,
        help_text="It then writes to that agent's folder of notes, and both get what either "
        "learned. Notes never move: those in its own folder stay there, for both to read.",
    )

    def __init__(
        self, *args: Any, workspace: Workspace, agent: Agent | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        owners = workspace.agents.filter(shares_memory_with=None)
        self.fields["shares_memory_with"].choices = [  # type: ignore[attr-defined]
            ("", "No other agent"),
            *((owner.name, owner.name) for owner in owners if owner != agent),
        ]
        self.fields["harness"].choices = _harness_choices()  # type: ignore[attr-defined]
        self.fields["harness"].template_name = "workspaces/options.html"  # type: ignore[attr-defined]
        self.present_command = agent.command if agent else []
        if agent:
            self.initial = {name: getattr(agent, name) for name in self.fields} | {
                "harness": agent.harness or (OWN_COMMAND if agent.command else NO_HARNESS),
                "command": shlex.join(agent.command),
                "shares_memory_with": str(agent.shares_memory_with or ""),
            }

    def clean_command(self) -> list[str]:
        try:
            command = shlex.split(self.cleaned_data["command"].replace("\r\n", "\n"))
        except ValueError as error:
            raise forms.ValidationError(f"This cannot be read as a command: {error}.") from error
        is_chosen = self.cleaned_data.get("harness") == OWN_COMMAND
        if is_chosen and not command:
            raise forms.ValidationError("Give the command that starts the agent.")
        if command and not is_chosen and command != self.present_command:
            raise forms.ValidationError("Choose Another ACP command above, or empty this.")
        return command if is_chosen else []

    def values(self) -> dict[str, Any]:
        """For the action. What a request leaves out is left as it is."""
        values = {name: value for name, value in self.cleaned_data.items() if name in self.data}
        if (chosen := values.get("harness")) is None:
            values.pop("command", None)
            return values
        harness = chosen if chosen in Preset.values else ""
        return values | {"harness": harness, "command": self.cleaned_data["command"]}


class TrialForm(forms.Form):
    project = forms.ChoiceField(label="With the secrets of", required=False)

    def __init__(self, *args: Any, workspace: Workspace, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        projects = workspace.projects.values_list("slug", "name")
        self.fields["project"].choices = [  # type: ignore[attr-defined]
            ("", "The workspace"),
            *((slug, f"The workspace and {name}") for slug, name in projects),
        ]


class RunSettingsForm(forms.Form):
    base = forms.CharField(
        label="Base branch",
        required=False,
        help_text="Work starts from it, and is merged into it. Empty: the remote's default branch.",
    )
    setup = forms.CharField(
        label="Setup script",
        required=False,
        widget=forms.Textarea(CODE | {"rows": 3}),
        help_text="A shell script that prepares each fresh clone, such as npm ci.",
    )
    checks = forms.CharField(
        required=False,
        widget=forms.Textarea(CODE | {"rows": 3}),
        help_text="One shell command a line, such as make test. Each must exit with 0.",
    )
    reviewer = forms.ChoiceField(
        required=False, help_text="The agent that reviews a pull request once its checks pass."
    )
    most_revisions = forms.IntegerField(
        min_value=0,
        max_value=settings.LIMITS.revisions,
        help_text="How often an agent mends what checks and reviews find, before a pull request "
        "needs you.",
    )

    def __init__(self, *args: Any, present: RunSettings, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        agents = present.project.workspace.agents.all()
        self.fields["reviewer"].choices = [  # type: ignore[attr-defined]
            ("", "The lead, or else the author"),
            *((a.name, a.name if a.is_startable else f"{a} (no harness)") for a in agents),
        ]
        self.initial = {name: getattr(present, name) for name in self.fields} | {
            "checks": "\n".join(present.checks),
            "reviewer": present.reviewer.name if present.reviewer else "",
        }

    def clean_checks(self) -> list[str]:
        return list(self.cleaned_data["checks"].split("\n"))
