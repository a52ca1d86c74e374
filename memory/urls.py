from django.urls import include, path

from memory.views import changes, lists, verdicts

of_workspace = [
    path("memory/", lists.kept, name="workspace-memory"),
    path("memory/unused/", lists.unused, name="workspace-unused"),
    path("memory/set-aside/", lists.set_aside, name="workspace-set-aside"),
    path("memory/verdicts/", verdicts.review_many, name="review-memories"),
    path("memory/undo/", verdicts.undo_many, name="undo-verdicts"),
    path("context/review/", lists.review, name="workspace-review"),
]

of_project = [
    path("", lists.kept, name="project-memory"),
    path("review/", lists.review, name="project-review"),
    path("unused/", lists.unused, name="project-unused"),
    path("set-aside/", lists.set_aside, name="project-set-aside"),
]

of_memory = [
    path("edit/", changes.edit, name="edit-memory"),
    path("pin/", changes.pin, {"pinned": True}, name="pin-memory"),
    path("unpin/", changes.pin, {"pinned": False}, name="unpin-memory"),
    path("review/", verdicts.review, name="review-memory"),
    path("undo/", verdicts.undo, name="undo-verdict"),
    path("forget/", changes.forget, name="forget-memory"),
]

urlpatterns = [
    path("w/<str:workspace>/", include(of_workspace)),
    path("p/<str:workspace>/<str:project>/memory/", include(of_project)),
    path("memories/<uuid:memory>/", include(of_memory)),
    path("", include("memory.context.urls")),
    path("", include("memory.decisions.urls")),
    path("", include("memory.entries.urls")),
    path("", include("memory.export.urls")),
    path("", include("memory.notebook.urls")),
    path("", include("memory.notes.graph.urls")),
    path("", include("memory.notes.views.urls")),
    path("", include("memory.notes.review.urls")),
    path("", include("memory.notes.vaults.views")),
    path("", include("memory.repository.urls")),
    path("", include("memory.settings.urls")),
]
