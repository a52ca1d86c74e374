"""Makes the notes that exist searchable."""

from typing import Any

from django.db import migrations

from memory.notes.terms import terms_of_note


def index_notes(apps: Any, schema_editor: Any) -> None:
    for note in apps.get_model("memory", "Note").objects.filter(terms=None).iterator():
        terms = terms_of_note(path=note.path, text=note.text)
        apps.get_model("memory", "NoteTerms").objects.create(note=note, **terms)


class Migration(migrations.Migration):
    dependencies = [("memory", "0004_note_terms")]

    operations = [migrations.RunPython(index_notes, migrations.RunPython.noop)]
