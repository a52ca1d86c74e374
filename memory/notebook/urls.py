from django.urls import include, path

from memory.notebook import views
from memory.views import entries

of_notebook = [
    path("", views.read, name="project-notebook"),
    path("edit/", views.edit, name="edit-notebook"),
    path("history/", views.history, name="notebook-history"),
    path("restore/", views.restore, name="restore-notebook"),
]

# The entry is named by `?seq=`, so that a transcript reverses each address only once.
of_session = [
    path("remember/", entries.remember, name="remember-entry"),
    path("add-to-notebook/", entries.to_notebook, name="add-entry-to-notebook"),
]

urlpatterns = [
    path("p/<str:workspace>/<str:project>/notebook/", include(of_notebook)),
    path("sessions/<uuid:session>/", include(of_session)),
]
