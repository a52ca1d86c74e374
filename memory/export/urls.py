from django.urls import path

from memory.export import views

EXPORT = "memory/export.<str:format>"

urlpatterns = [
    path(f"w/<str:workspace>/{EXPORT}", views.export_workspace, name="workspace-memory-export"),
    path(
        f"p/<str:workspace>/<str:project>/{EXPORT}",
        views.export_project,
        name="project-memory-export",
    ),
]
