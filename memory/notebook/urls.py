from django.urls import include, path

from memory.notebook import views

of_notebook = [
    path("", views.read, name="project-notebook"),
    path("edit/", views.edit, name="edit-notebook"),
    path("history/", views.history, name="notebook-history"),
    path("restore/", views.restore, name="restore-notebook"),
]


urlpatterns = [
    path("p/<str:workspace>/<str:project>/notebook/", include(of_notebook)),
]
