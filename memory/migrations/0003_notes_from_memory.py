"""Indexes the links of notebooks, and gives agents notes for what they have already learned."""

from typing import Any

from django.db import migrations

from memory.notes.paths import GENERAL, folder_of, folders_above, key_of, name_of, project_name
from memory.notes.resolving import name_in
from memory.notes.wikilinks import links_in


def add_folders(apps: Any, note: Any) -> None:
    for depth, path in enumerate(folders_above(note.path)):
        owner = {"agent": note.agent} if note.agent else {"project": note.project}
        apps.get_model("memory", "Folder").objects.get_or_create(
            workspace=note.workspace,
            key=key_of(path),
            defaults={"path": path, **(owner if depth else {})},
        )


def index_notebooks(apps: Any, schema_editor: Any) -> None:
    for note in apps.get_model("memory", "Note").objects.all():
        note.versions.update(path=note.path, project=note.project)
        add_folders(apps, note)
        for target in {link.target for link in links_in(note.text) if link.target}:
            note.references.create(kind="link", name=name_in(target)[:500], target=target)


def add_learning_notes(apps: Any, schema_editor: Any) -> None:
    sources = apps.get_model("memory", "Source").objects.filter(
        origin="learned", agent__isnull=False, memory__for_notebook=False, memory__decision=None
    )
    for source in sources.filter(session__private=False, session__task__isnull=False):
        sources.filter(pk=source.pk).update(task_key=source.session.task.key)
    kept = sources.filter(memory__status="kept").select_related("agent", "memory__project")
    for agent, project in {(source.agent, source.memory.project) for source in kept}:
        path = f"{folder_of(agent)}/{project_name(project) if project else GENERAL}"
        words = {"path": path, "project": project, "text": ""}
        note = apps.get_model("memory", "Note").objects.create(
            workspace=agent.workspace,
            agent=agent,
            key=key_of(path),
            name_key=name_of(key_of(path)),
            version=1,
            **words,
        )
        note.versions.create(number=1, **words)
        add_folders(apps, note)


class Migration(migrations.Migration):
    dependencies = [("memory", "0002_notes")]

    operations = [
        migrations.RunPython(index_notebooks, migrations.RunPython.noop),
        migrations.RunPython(add_learning_notes, migrations.RunPython.noop),
    ]
