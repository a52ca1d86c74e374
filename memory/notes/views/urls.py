from django.urls import include, path

from memory.notes.views import arranging, branches, browsing, completing, editing, reading, versions

# A note's path comes last, after a verb, so that no name is taken for a page.
of_notes = [
    path("", browsing.start, name="notes"),
    path("tree/", branches.branch, name="note-tree"),
    path("new/", editing.new, name="new-note"),
    path("completions/", completing.completions, name="note-completions"),
    path("read/<path:path>", reading.read, name="note"),
    path("edit/<path:path>", editing.edit, name="edit-note"),
    path("history/<path:path>", versions.history, name="note-history"),
    path("restore/<path:path>", versions.restore, name="restore-note"),
    path("move/<path:path>", arranging.move_note, name="move-note"),
    path("delete/<path:path>", arranging.delete_note, name="delete-note"),
    path("new-folder/", arranging.new_folder, name="new-note-folder"),
    path("folder/<path:path>", browsing.folder, name="note-folder"),
    path("move-folder/<path:path>", arranging.move_folder, name="move-note-folder"),
    path("delete-folder/<path:path>", arranging.delete_folder, name="delete-note-folder"),
]

urlpatterns = [path("w/<str:workspace>/notes/", include(of_notes))]
