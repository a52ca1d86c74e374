from django.urls import include, path

from memory.notes.review import views

of_change = [
    path("keep/", views.keep, name="keep-note-change"),
    path("edit/", views.edit, name="edit-note-change"),
    path("dismiss/", views.dismiss, name="dismiss-note-change"),
]

urlpatterns = [path("w/<str:workspace>/note-changes/<uuid:change>/", include(of_change))]
