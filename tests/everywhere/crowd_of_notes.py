"""The crowd's notes, folders and proposed changes."""

from memory.models import Note, NoteChange
from memory.notes.storing import store


def add_notes(world, n, *, run, project):
    """`run` is in web, and `project` is new. The workspace's note gains a version and a link."""
    workspace, ids = project.workspace, world.named("acme").ids
    first = workspace.notes.get(path=ids["note"])
    first.text += f"\n\n## Part {n}\n\n[[Page {n}]] {run.task.key} @{run.agent} #topic-{n}"
    store(first, editor=run.user, agent=run.agent)

    text = f"Marked page {n}. [[{first.name}]] {run.task.key} @{run.agent} #ops"
    for path, ties in [
        (f"{ids['folder']}/Page {n}", {}),
        (f"Shelf {n}/Plan {n}", {"project": project, "client": f"Client {n}"}),
        (f"Agents/{run.agent}/web", {"project": run.project, "agent": run.agent}),
    ]:
        note = Note(workspace=workspace, path=path, text=text, **ties)
        store(note, editor=run.user)
    note.changes.create(
        workspace=workspace,
        kind=NoteChange.Kind.WRITE,
        version=1,
        path=note.path,
        project=run.project,
        text=f"Line {n}",
        digest=f"crowd {n}",
        user=run.user,
        agent=run.agent,
        from_project=run.project,
        session=run.session,
        run_id=run.pk,
    )
