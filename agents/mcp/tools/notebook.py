"""The tool for the project's notebook."""

from django.conf import settings

from agents.mcp.tools.shape import Caller, Tool, string
from memory.actions.remember import Remembered, remember
from memory.models import Status
from memory.notes.notebook import without_bullet
from workspaces.api.fields import Body, Text
from workspaces.errors import Conflict
from workspaces.text.lines import single_spaced


def note_project(caller: Caller, *, text: str) -> str:
    try:
        added = remember(
            actor=caller.actor,
            workspace=caller.project.workspace,
            project=caller.project,
            text=single_spaced(without_bullet(text)),
            for_notebook=True,
            run=caller.from_run,
            cited=caller.citation(),
        )
    except Conflict as conflict:
        if conflict.code != "in_notebook":
            raise
        return f"{conflict.message} Nothing was added."
    return _reply(added)


def _reply(added: Remembered) -> str:
    memory = added.memory
    if not added.is_visible:
        return f"Noted (id {memory.pk}). It is not in the notebook: it waits for a person's review."
    if memory.status != Status.KEPT:
        return f"This is on record as evidence only (id {memory.pk}). The notebook is unchanged."
    if not memory.for_notebook:
        return f"This is already in memory (id {memory.pk}). The notebook is unchanged."
    if memory.kept_by:
        return f"This is in the notebook (id {memory.pk}), because {memory.get_kept_by_display()}."
    return f"This is already in the notebook (id {memory.pk})."


class NoteArguments(Body):
    text = Text(allow_blank=True)


TOOLS = {
    "note_project": Tool(
        act=note_project,
        description="Suggest one line for the project's notebook, the short document that every "
        "run is given whole. Use it when a person asks you to note something for the project, or "
        "for what every task here needs; for anything narrower, use remember. Not for secrets. "
        "The reply says if it waits for a person's review.",
        arguments=NoteArguments,
        required=("text",),
        properties={
            "text": string(
                f"One line that stands alone, in {settings.LIMITS.memory_chars} characters at most."
            )
        },
    ),
}
