from collections.abc import Sequence

from django import forms
from django.conf import settings

from agents.work.forms import OnceForm
from workspaces.errors import Invalid
from workspaces.models import Agent, Project
from workspaces.paging import LARGEST_NUMBER
from workspaces.validation import checked_text

STATUS = "/status"


def asks_for_status(text: str) -> bool:
    return text.strip().lower() == STATUS


class SubjectForm(forms.Form):
    """The query of an Ask about this link."""

    project = forms.CharField(required=False)
    session = forms.UUIDField(required=False)
    pull = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_NUMBER)
    note = forms.CharField(required=False)


class StartForm(OnceForm):
    """The action refuses a project or an agent that is not on offer, with the cause."""

    text = forms.CharField(error_messages={"required": "The message is empty."})
    project = forms.CharField(required=False, widget=forms.Select({"aria-label": "Project"}))
    agent = forms.CharField(required=False, widget=forms.Select({"aria-label": "Agent"}))
    shared = forms.BooleanField(required=False, widget=forms.CheckboxInput({"role": "switch"}))

    def offer(self, *, projects: Sequence[Project], agents: Sequence[Agent]) -> None:
        places = [(p.slug, f"{p.name} (public)" if p.public else p.name) for p in projects]
        self.fields["project"].widget.choices = places
        self.fields["agent"].widget.choices = [(agent.name, agent.name) for agent in agents]

    def clean_text(self) -> str:
        text = self.cleaned_data["text"]
        if asks_for_status(text):
            raise forms.ValidationError(f"{STATUS} works once a conversation has begun.")
        try:
            return checked_text(text, what="message", limit=settings.LIMITS.message_chars)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.message) from refusal


class ResumeForm(forms.Form):
    agent = forms.CharField(required=False)


class ModelForm(forms.Form):
    model = forms.CharField()


class AnswerForm(forms.Form):
    option = forms.IntegerField()
