from django.urls import include, path

from memory.notes.pages import branches, reading

# A note's path comes last, after a verb, so that no name is taken for a page.
of_notes = [
    path("", reading.index, name="notes"),
    path("tree/", branches.branch, name="note-tree"),
    path("read/<path:path>", reading.read, name="note"),
    path("folder/<path:path>", reading.index, name="note-folder"),
]

urlpatterns = [path("w/<str:workspace>/notes/", include(of_notes))]
