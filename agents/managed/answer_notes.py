"""Saves the answer to a run's question in a note, so that the next run need not ask."""

from django.utils import timezone

from agents.models import Question
from memory import switches
from memory.models import Note
from memory.notes import paths
from memory.notes.access import agent_of
from memory.notes.properties import with_property
from memory.notes.resolving import Directory, name_in
from memory.notes.writing import append_to_note
from workspaces.actor import Actor
from workspaces.errors import Conflict
from workspaces.text import markup
from workspaces.text.lines import headline

USUAL_NOTE = "Answers"


def note_for(actor: Actor, question: Question, *, named: str = "") -> str:
    """A bare name means the note that has it, or else a new one in the project's folder.

    Empty where nothing may be saved: notes are the members', and a private session's words are not.
    """
    asker = question.asker
    project = asker.project
    is_on = switches.is_on(project.workspace, agent_of(actor))
    if asker.session.private or not (is_on and actor.is_member(project.workspace_id)):
        return ""
    home = f"{paths.PROJECTS}/{project.slug}"
    if not named.strip():
        return f"{home}/{USUAL_NOTE}"
    path = paths.checked_path(named)
    shared = Note.objects.at_home_in(project).filter(agent=None, is_notebook=False)
    known = Directory.of(shared, names=[name_in(path)]).resolve(path, source=f"{home}/{path}")
    return known or (path if "/" in path else f"{home}/{path}")


def save_answer(actor: Actor, question: Question, *, text: str) -> str:
    """Part of answering. Says what became of it."""
    asker, path = question.asker, question.note_path
    project = asker.project
    if not path:
        return ""
    occasion = f"[[{asker.task.key}]]" if asker.task else f"a run in {project.slug}"
    origin = f"Asked on {timezone.now():%Y-%m-%d}, in {occasion}."
    # A person's answer is saved unreviewed, so it takes along none of the agent's own words.
    subject = markup.inline(headline(question.text)) if actor.is_agent else "A person's answer"
    passage = f"## {subject}\n\n{text.strip()}\n\n{origin}"
    is_new = not project.workspace.notes.filter(key=paths.key_of(path)).exists()
    if is_new and not actor.is_agent:  # an agent's is tied to its run's project anyway
        passage = with_property(passage, "project", project.slug)
    try:
        saved = append_to_note(actor=actor, workspace=project.workspace, path=path, text=passage)
    except Conflict as conflict:
        if conflict.code not in ("dismissed", "full"):
            raise
        return f"It is not saved. {conflict.message}"
    waits = "" if isinstance(saved, Note) else ", once a person has reviewed it"
    return f"It is saved in {path}{waits}."
