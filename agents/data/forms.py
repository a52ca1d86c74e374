"""The forms of the data pages, and their words for how much goes."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from django import forms
from django.http import QueryDict

from agents.data.selection import OF_A_WORKSPACE, Clearing, Part
from workspaces.text.counts import counted
from workspaces.web.fields import CheckboxesField, Option

NOUNS = {
    "memories": ("memory", "memories"),
    "notebook_versions": ("version of the notebook", "versions of the notebook"),
    "notes": ("note", "notes"),
    "note_changes": ("proposed change to a note", "proposed changes to notes"),
    "chats": ("chat", "chats"),
    "runs": ("run", "runs"),
    "sessions": ("session", "sessions"),
    "summaries": ("summary", "summaries"),
    "decisions": ("decision", "decisions"),
    "tasks": ("task", "tasks"),
    "pull_requests": ("pull request", "pull requests"),
}

# For each part: what its box counts, and what goes with it.
PARTS = {
    Part.MEMORY: (
        "memories",
        "Kept, waiting and set aside, with their history and evidence. Lines that agents added to "
        "the notebook are memories, and leave it. Summaries and decisions have their own boxes.",
    ),
    Part.NOTEBOOK: ("notebook_versions", "Its text and history, and lines suggested for it."),
    Part.NOTES: (
        "notes",
        "The project's other notes, in any folder, with their history and the changes that wait.",
    ),
    Part.CHATS: (
        "chats",
        "Sessions whose runs are all chats, with their transcripts and what memory captured from "
        "people's messages.",
    ),
    Part.RUNS: (
        "runs",
        "All other runs, with their whole sessions: transcripts, steps, messages, briefings, "
        "summaries and the reviews that they wrote. Imported sessions that have no run stay.",
    ),
    Part.SUMMARIES: ("summaries", "What finished tasks left in memory."),
    Part.DECISIONS: ("decisions", "The whole log. Accepted ones leave every briefing."),
    Part.TASKS: ("tasks", "Their runs, sessions and pull requests stay, without a task."),
}
IN_A_WORKSPACE = {
    Part.MEMORY: "Kept, waiting and set aside, with their history and evidence.",
    Part.NOTES: "All that belong to no project, agents' own too, with their history.",
}


def amounts(counts: Mapping[str, int]) -> list[str]:
    return [counted(count, *NOUNS[name]) for name, count in counts.items() if count]


class ClearingForm(forms.Form):
    parts = CheckboxesField(
        label="What to clear", required=True, error_messages={"required": "Choose what to clear."}
    )
    keep_decisions = forms.BooleanField(
        required=False,
        help_text="Spares the decision log, memories of the kind decision, and the notes in "
        "Decisions.",
    )
    as_of = forms.DateTimeField(required=False, widget=forms.HiddenInput)  # set once confirmed

    def __init__(self, data: QueryDict | None, *, clearing: Clearing) -> None:
        super().__init__(data, initial={"keep_decisions": True})
        offered = list(Part) if clearing.project else OF_A_WORKSPACE
        self.fields["parts"].choices = [  # type: ignore[attr-defined]
            (part, _option(clearing, part)) for part in offered
        ]

    def clean_as_of(self) -> datetime | None:
        moment: datetime | None = self.cleaned_data["as_of"]
        if moment and not 1970 <= moment.year < 3000:
            raise forms.ValidationError("This is not the time of a question. Choose again.")
        return moment


def _option(clearing: Clearing, part: Part) -> Option:
    rows, note = PARTS[part]
    count = replace(clearing, parts=[part]).rows()[rows].count()
    if clearing.project is None:
        note = IN_A_WORKSPACE[part]
    return Option(f"{part.label} ({count:,})" if count else f"{part.label} (none)", note)


class DeleteProjectForm(forms.Form):
    confirmation = forms.CharField(
        label="Type the project's short name to confirm",
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
    )
