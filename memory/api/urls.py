from django.urls import include, path

from memory.api import views

PROJECT, WORKSPACE = "repos/<str:workspace>/<str:project>", "workspaces/<str:workspace>"

urlpatterns = [
    path(f"{PROJECT}/memory", views.ProjectMemory.as_view(), name="api-project-memory"),
    path(f"{WORKSPACE}/memory", views.WorkspaceMemory.as_view(), name="api-workspace-memory"),
    path(f"{WORKSPACE}/memory/review", views.ReviewMany.as_view(), name="api-review-many"),
    path("memories/<str:id>", views.OneMemory.as_view(), name="api-memory"),
    path("memories/<str:id>/review", views.Review.as_view(), name="api-review"),
    path("memories/<str:id>/undo", views.Undo.as_view(), name="api-undo"),
    path("", include("memory.context.api")),
    path("", include("memory.decisions.api")),
    path("", include("memory.entries.api")),
    path("", include("memory.notebook.api")),
    path("", include("memory.notes.api.urls")),
    path("", include("memory.notes.vaults.api")),
    path("", include("memory.repository.api")),
    path("", include("memory.export.api")),
]
