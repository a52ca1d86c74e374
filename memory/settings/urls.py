from django.urls import path

from memory.settings import views

urlpatterns = [
    path("w/<str:workspace>/settings/memory/", views.memory_settings, name="memory-settings"),
    path(
        "p/<str:workspace>/<str:project>/settings/default/",
        views.choose_default,
        name="make-default-project",
    ),
]
