from django.urls import path

from sessions import views
from sessions.actions.participants import add_participant, assign, remove_participant
from sessions.provenance import urls as provenance
from sessions.search import urls as search

urlpatterns = [
    *search.pages,
    *provenance.pages,
    path("p/<str:workspace>/<str:project>/sessions/", views.session_list, name="sessions"),
    path("sessions/<uuid:session>/hide/", views.change_privacy, {"private": True}, "hide-session"),
    path(
        "sessions/<uuid:session>/share/", views.change_privacy, {"private": False}, "share-session"
    ),
    path("sessions/<uuid:session>/release/", views.release, name="release-session"),
    path(
        "sessions/<uuid:session>/join/",
        views.change_people,
        {"change": add_participant},
        "join-session",
    ),
    path(
        "sessions/<uuid:session>/leave/",
        views.change_people,
        {"change": remove_participant},
        "leave-session",
    ),
    path(
        "sessions/<uuid:session>/assign/", views.change_people, {"change": assign}, "assign-session"
    ),
    path("w/<str:workspace>/history/", views.history, name="history"),
]
