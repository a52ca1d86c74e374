from django.urls import path

from sessions.api import participants, views
from sessions.provenance import urls as provenance
from sessions.search import urls as search

urlpatterns = [
    *search.endpoints,
    *provenance.endpoints,
    path(
        "repos/<str:workspace>/<str:project>/sessions",
        views.Sessions.as_view(),
        name="api-sessions",
    ),
    path(
        "repos/<str:workspace>/<str:project>/sessions/batch",
        views.SessionBatch.as_view(),
        name="api-session-batch",
    ),
    path(
        "workspaces/<str:workspace>/sessions",
        views.WorkspaceSessions.as_view(),
        name="api-workspace-sessions",
    ),
    path(
        "sessions/<str:id>/participants",
        participants.Participants.as_view(),
        name="api-participants",
    ),
    path("sessions/<str:id>/leave", participants.Leave.as_view(), name="api-leave"),
    path("sessions/<str:id>/assign", participants.Assign.as_view(), name="api-assign"),
    path("sessions/<str:id>/entries", views.Entries.as_view(), name="api-entries"),
]
