from django.urls import include, path

from memory.entries import views

# The entry is named by `?seq=`, so that a transcript reverses each address only once.
of_session = [
    path("remember/", views.remember, name="remember-entry"),
    path("add-to-notebook/", views.to_notebook, name="add-entry-to-notebook"),
]

urlpatterns = [path("sessions/<uuid:session>/", include(of_session))]
