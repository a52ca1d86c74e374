from django.urls import include, path

from memory.notes.api import changes, folders, notes

# Everything after `notes/` is a note's path, so all else has a name of its own.
of_workspace = [
    path("notes", notes.Notes.as_view(), name="api-notes"),
    path("notes/<path:path>", notes.OneNote.as_view(), name="api-note"),
    path("note-additions/<path:path>", notes.Append.as_view(), name="api-append-to-note"),
    path("note-moves/<path:path>", notes.Move.as_view(), name="api-move-note"),
    path("note-versions/<path:path>", notes.Versions.as_view(), name="api-note-versions"),
    path("note-folders", folders.Folders.as_view(), name="api-note-folders"),
    path("note-folders/<path:path>", folders.OneFolder.as_view(), name="api-note-folder"),
    path("note-changes", changes.Changes.as_view(), name="api-note-changes"),
    path("note-changes/<str:id>/keep", changes.Keep.as_view(), name="api-keep-note-change"),
    path(
        "note-changes/<str:id>/dismiss", changes.Dismiss.as_view(), name="api-dismiss-note-change"
    ),
]

urlpatterns = [path("workspaces/<str:workspace>/", include(of_workspace))]
