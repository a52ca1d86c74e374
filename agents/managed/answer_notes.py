"""Saves the answer to a run's question in a note, so that the next run need not ask."""

from django.utils import timezone

from agents.models import Question
from memory import switches
from memory.models import Note, NoteChange
from memory.models.notes import client_key_of
from memory.notes import belonging, paths
from memory.notes.notebook import is_notebook_path
from memory.notes.resolving import Directory, name_in
from memory.notes.review.proposing import propose_addition_for
from memory.notes.writing import append_to_note
from workspaces.actor import Actor
from workspaces.errors import Conflict, Forbidden
from workspaces.models import Project
from workspaces.text import markup
from workspaces.text.lines import headline

USUAL_NOTE = "Answers"


def note_for(actor: Actor, question: Question, *, named: str = "") -> str:
    """A bare name means the note that has it, or else a new one in the project's folder.

    Empty where nothing may be saved: notes are the members', and a private session's words are not.
    """
    asker = question.asker
    project = asker.project
    is_on = switches.is_on(project.workspace, actor.agent)
    if asker.session.private or not (is_on and actor.is_member(project.workspace_id)):
        return ""
    if not named.strip():
        return _usual_path(project)
    home, path = f"{paths.PROJECTS}/{project.slug}", paths.checked_path(named)
    shared = Note.objects.at_home_in(project).filter(agent=None, is_notebook=False)
    known = Directory.of(shared, names=[name_in(path)]).resolve(path, source=f"{home}/{path}")
    path = known or (path if "/" in path else f"{home}/{path}")
    if not _takes_answers(project, path):
        raise Forbidden(
            "An answer goes in a shared note, of no other project or client, and not in a "
            "notebook. Name another."
        )
    return path


def save_answer(actor: Actor, question: Question, *, text: str) -> str:
    """Part of answering. Says what became of it."""
    if not (path := question.note_path):
        return ""
    try:
        saved = _add(actor, question, text=text)
    except Conflict as conflict:
        if conflict.code not in ("dismissed", "full"):
            raise
        return f"It is not saved. {conflict.message}"
    waits = "" if isinstance(saved, Note) else ", once a person has reviewed it"
    return f"It is saved in {path}{waits}."


def _add(actor: Actor, question: Question, *, text: str) -> Note | NoteChange:
    """A person's answer is saved at once, unless the lead chose a new name or a wider audience for
    it. What is saved at once takes along none of the agent's words."""
    project, path = question.asker.project, question.note_path
    workspace, asked = project.workspace, markup.inline(headline(question.text))
    if actor.is_agent:
        passage = _passage(question, heading=asked, text=text)
        return append_to_note(actor=actor, workspace=workspace, path=path, text=passage)
    lead = question.request.run.agent if question.request else None
    own = project.notes.filter(key=paths.key_of(path), agent=None, is_notebook=False)
    if not own.exists():
        if lead and path != _usual_path(project) and _takes_answers(project, path):
            passage = _passage(question, heading=asked, text=text)
            return propose_addition_for(lead, actor=actor, project=project, path=path, text=passage)
        path = _usual_path(project)
    passage = _passage(question, heading="A person's answer", text=text)
    return append_to_note(actor=actor, workspace=workspace, path=path, text=passage)


def _passage(question: Question, *, heading: str, text: str) -> str:
    asker = question.asker
    occasion = f"[[{asker.task.key}]]" if asker.task else f"a run in {asker.project.slug}"
    return f"## {heading}\n\n{text.strip()}\n\nAsked on {timezone.now():%Y-%m-%d}, in {occasion}."


def _usual_path(project: Project) -> str:
    return f"{paths.PROJECTS}/{project.slug}/{USUAL_NOTE}"


def _takes_answers(project: Project, path: str) -> bool:
    if is_notebook_path(path) or paths.is_within(path, paths.AGENTS):
        return False
    stored = project.workspace.notes.filter(key=paths.key_of(path)).first()
    place = stored or belonging.of_path(project.workspace, path)
    clients = ("", client_key_of(project))
    return place.project in (None, project) and place.client.casefold() in clients
