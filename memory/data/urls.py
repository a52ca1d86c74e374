from django.urls import path

from memory.data import views

urlpatterns = [
    path("w/<str:workspace>/settings/memory/", views.memory_settings, name="memory-settings"),
    path(
        "p/<str:workspace>/<str:project>/settings/default/",
        views.choose_default,
        name="make-default-project",
    ),
    path(
        "w/<str:workspace>/memory/export.<str:format>",
        views.export_workspace,
        name="workspace-memory-export",
    ),
    path(
        "p/<str:workspace>/<str:project>/memory/export.<str:format>",
        views.export_project,
        name="project-memory-export",
    ),
]
