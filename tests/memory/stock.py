"""Fills a project with one of everything, each with words of its own."""

from django.apps import apps

from tests.cast import WEB
from tests.connector_calls import Mcp
from workspaces.actions.workspaces import update_workspace
from workspaces.actor import SYSTEM


def decide(person, title, project=WEB, **fields):
    body = {"title": title, "decision": "We do.", "status": "accepted"} | fields
    return person.post(f"{project}/decisions", body)


def write_notebook(person, text, project=WEB):
    return person.call("PUT", f"{project}/notebook", {"text": text})


def add_notebook_line(cast, text):
    """As an agent's line is added: with a memory of its own."""
    update_workspace(actor=SYSTEM, workspace=cast.acme, memory_policy="trusting")
    Mcp(cast.member.agent).call("note_project", text=text)
    update_workspace(actor=SYSTEM, workspace=cast.acme, memory_policy="corroborated")


def stock(person, project=WEB, *, mark="web"):
    """Return the run and the chat, which have ended."""
    memory = person.remember(f"First {mark}-memory", project, evidence=f"{mark}-memory proof")
    person.patch(f"/memories/{memory['id']}", {"text": f"Second {mark}-memory"})
    write_notebook(person, f"Old {mark}-notebook", project)
    write_notebook(person, f"New {mark}-notebook", project)
    decide(person, f"Use {mark}-decision", project)
    person.record(project, entries=[{"kind": "prompt", "text": f"{mark}-import"}])

    run = person.start(project, prompt=f"{mark}-run prompt", task=f"{mark}-task", pull_request=7)
    person.post(f"{run.path}/messages", {"text": f"{mark}-run message"})
    run.api.record(project, key="side", entries=[{"kind": "prompt", "text": f"{mark}-run aside"}])
    run.api.post(f"{project}/pulls/7/reviews", {"verdict": "comment", "text": f"{mark}-run review"})
    run.report(
        steps=[f"{mark}-run step"],
        entries=[{"kind": "message", "text": f"{mark}-run entry"}],
        usage=[{"key": "a", "model": "m", "output": 10, "cost_usd": 1.5}],
    )
    run.report(learned=[{"text": f"Learned {mark}-memory"}])
    run.report(status="done", summary=f"Did {mark}-summary")

    chat = person.start(project, kind="chat", prompt=f"{mark}-chat, in enough characters")
    chat.report(status="done")
    return run, chat


def table_texts():
    return [(m.__name__, str(list(m._base_manager.values_list()))) for m in apps.get_models()]


def tables_holding(words):
    return {name for name, text in table_texts() if words in text}
